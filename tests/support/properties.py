"""What the property tests of readers share."""

from hypothesis import settings
from hypothesis import strategies as st

SEEDED = settings(max_examples=25, derandomize=True, deadline=None, database=None)


@st.composite
def damaged(draw, content):
    """The content with a few runs of bytes removed, replaced or put in."""
    for _ in range(draw(st.integers(1, 3))):
        start, length = draw(st.integers(0, len(content))), draw(st.integers(0, 8))
        content = content[:start] + draw(st.binary(max_size=4)) + content[start + length :]
    return content
