import pytest

from etl.naming.hierarchy import ancestors


@pytest.mark.parametrize(
    ("code", "above"),
    [
        ("C16.000x001", "C16.000 C16.0 C16"),
        ("C16.301", "C16.3 C16"),
        ("C16.0", "C16"),
        ("C16", ""),
        ("C20.x00x009", "C20.x00 C20"),
        ("C20xx01", "C20"),
        ("E11.201+N08.3*", "E11.201 E11.2 E11 N08.3 N08"),
        ("E11.2†", "E11.2 E11"),
        ("M81400/3", "M8140/3"),  # a morphology, and not osteoporosis
        ("43.9900x009", "43.9900 43.99 43.9 43"),
        ("43.7x01", "43.7 43"),
        ("01.1", "01"),
        ("XL01XA", "XL01X XL01 XL"),
        ("XL01XAA999B001010199999", "XL01XAA999 XL01XA XL01X XL01 XL"),
        ("ZA12C", "ZA12 ZA"),
        ("L01XA03", "L01XA L01X L01 L"),
        ("100234", ""),
        ("YP-17", ""),
        ("", ""),
    ],
)
def test_ancestors(code, above):
    assert ancestors(code) == above.split()
