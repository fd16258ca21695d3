"""The pieces that the rules' regular expressions share.

Every repeat in a rule is bounded or possessive, which keeps the time linear. A pattern that scans a
whole note opens with a literal or a character class, which lets the engine skip ahead.
"""

from etl.masking.wordlists.fields import OTHER_LABELS
from etl.masking.wordlists.medicine import UNITS
from extraction.text.patterns import any_of

Span = tuple[int, int]


HAN_RANGES = "\u3400-\u9fff\U00020000-\U000323af"
# Any letter but those of the alphabets. The ranges above take a millisecond to compile each time they are used.
HAN = r"[^\W\d_a-z\xaa-\u04ff\u2070-\u24ff]"
NAME_DOTS = "·•・‧∙⋅."

# Forms align their labels with spaces: 姓 名.
NEXT_LABEL = any_of(OTHER_LABELS, gap=" ?")

# From a label to its value: 电话(家属):, (姓名)张三, "name": "张三", 姓名:<input value="张三">.
TO_VALUE = (
    r'(?: ?\([^()\n\d]{1,8}\)(?= ?:))?[ )"]{0,3}(?P<colon>[:=|]\s{0,4})?[ _("#-]{0,12}'
    r'(?:(?:<input\b)?[a-z\d ="\'_-]{0,80}?\bvalue=["\']?)?'
)

UNIT = rf" ?(?!{NEXT_LABEL} ?:){any_of(UNITS)}(?!(?<=[a-z])[a-z])"
DOSE = r" ?各?(?:[\d.]{1,6} ?(?:m?g(?![a-z])|克|ml)|[一二三四五六七八九十半]{1,3}[钱两克])"
DATE = r"(?:19|20)\d\d[-./]?(?:0[1-9]|1[0-2])[-./]?(?:0[1-9]|[12]\d|3[01])"
TIMESTAMP = rf"{DATE}(?:(?:[01]\d|2[0-3])(?:[0-5]\d){{0,2}})?"
