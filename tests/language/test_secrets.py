import pytest

from travel_agent.language.secrets import MASK, mask_secrets


@pytest.mark.parametrize(
    ("text", "secret", "kind"),
    [
        ("身份证{}，帮我订票", "11010119900307123X", "identity"),
        ("my SSN is {}", "123-45-6789", "identity"),
        ("护照号是{}", "E12345678", "passport"),
        ("Passport number: {}.", "533401372", "passport"),
        ("pay with {} please", "4111 1111 1111 1111", "card"),
        ("卡号{}", "６２２２０２１２３４５６７８９０１２３", "card"),
        ("打{}找我", "138-1234-5678", "phone"),
        ("reach me on {}", "+44 20 7946 0958", "phone"),
        ("call {} later", "(415) 555-0132", "phone"),
        ("密码是{}，别忘了", "Tr0ub4dor&3", "password"),
        ("the password for my hotel account is {}", "sunshine", "password"),
        ("use {} for the model", "sk-proj-abcDEF1234567890", "key"),
        ("高德密钥：{}", "0123456789abcdef0123456789abcdef", "key"),
    ],
)
def test_a_secret_is_masked_and_the_rest_is_kept(text, secret, kind):
    assert mask_secrets(text.format(secret)) == (text.format(MASK), [kind])


@pytest.mark.parametrize(
    "text",
    [
        "预算1000-2000元，2026-06-10出发",
        "My budget is 1,500,000 won for 2026/07/01",
        "Flight CA1234 lands at 14:30, train G7002 leaves at 16:05",
        "订单号：1128140562093，订单EH52816047, Order ID: TL83920174",
        "Do I need a passport for Hong Kong?",
        "What is their phone number?",
        "Is the key attraction open? Pin the first stop",
    ],
)
def test_ordinary_numbers_and_words_stay(text):
    assert mask_secrets(text) == (text, [])
