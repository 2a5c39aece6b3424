"""From roles to a phrase: spelling, styles, limits, speech, and telling items apart."""
