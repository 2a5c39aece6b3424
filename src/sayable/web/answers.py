"""From a request's bytes to its answer's, so that a large one can be done in another process."""

import json
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sayable.phrasing.analysis import as_record
from sayable.phrasing.style import Output, Style
from sayable.shortener import Shortener, short_titles
from sayable.text.limits import MAX_TITLE_CHARS, MAX_TITLES_PER_REQUEST, title_fault

_Title = Annotated[Any, Field(json_schema_extra={"type": "string", "maxLength": MAX_TITLE_CHARS})]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    titles: list[_Title] = Field(max_length=MAX_TITLES_PER_REQUEST)
    style: Style = "short"
    max_words: int | None = Field(None, ge=1)
    max_chars: int | None = Field(None, ge=1)
    output: Output = "text"
    distinguish: bool = Field(False, description="Tell apart items that would share a name.")


class Answer(NamedTuple):
    status: int
    body: bytes
    titles: int = 0


def refusal(status: int, cause: str) -> Answer:
    return Answer(status, json.dumps({"error": cause}).encode())


@dataclass(frozen=True)
class Answerer:
    shortener: Shortener

    def __call__(self, request: tuple[bytes, bool]) -> Answer:
        body, with_analysis = request
        try:
            question = Question.model_validate(json.loads(body))
        except ValidationError as error:
            first = error.errors(include_input=False)[0]
            field = ".".join(map(str, first["loc"])) or "the body"
            return refusal(413 if first["type"] == "too_long" else 422, f"{field}: {first['msg']}")
        except (ValueError, RecursionError) as error:
            return refusal(400, f'the body is not JSON ({error}); send {{"titles": ["..."]}}')

        faults = list(map(title_fault, question.titles))
        titles = [title for title, fault in zip(question.titles, faults, strict=True) if not fault]
        good = iter(self._results(titles, question, with_analysis))
        results = [{"error": f"the title {fault}"} if fault else next(good) for fault in faults]
        return Answer(200, json.dumps({"results": results}).encode(), len(titles))

    def _results(self, titles: list[str], question: Question, with_analysis: bool) -> list[Any]:
        options = question.model_dump(exclude={"titles", "distinguish"})
        analyses = list(self.shortener.analyze_many(titles)) if with_analysis else []
        said = short_titles(self.shortener, titles, options, question.distinguish, analyses)
        if with_analysis:
            return list(map(as_record, analyses, said, strict=True))
        return [{"short_title": short_title} for short_title in said]
