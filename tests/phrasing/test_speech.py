import pytest

from sayable.phrasing.speech import speak


@pytest.mark.parametrize(
    ("role", "text", "spoken"),
    [
        ("size", "4-6 lbs", "4 to 6 pounds"),
        ("size", "1 lb", "1 pound"),
        ("size", "25.4oz", "25.4 ounces"),
        ("size", "52 fl. oz", "52 fluid ounces"),
        ("size", "1,5 l", "1.5 liters"),
        ("size", "1,000 mg", "1,000 milligrams"),
        ("size", ".5 oz", "0.5 ounces"),
        ("size", "1/2 gal", "half gallon"),
        ("size", "1-1/2 in", "1 and a half inches"),
        ("size", "32-ounce", "32 ounce"),
        ("size", '54" x 78"', "54 inches by 78 inches"),
        ("size", "8x10in", "8 by 10 inches"),
        ("size", "12 x 330ml", "12 times 330 milliliters"),
        ("count", "6ct", "6 count"),
        ("count", "50/pk", "50 per pack"),
        ("variant", "2%", "2 percent"),
        ("product", "4G 16oz cup", "4G 16 ounces cup"),
        ("brand", "3M", "3M"),
        ("brand", "M&M's", "M and M's"),
    ],
)
def test_speech(role, text, spoken):
    assert speak(role, text) == spoken
