"""SVG files as editors save them, what feImage may read, and the messages of both steps."""

import base64
import subprocess
from urllib.parse import quote

import pytest
from conftest import ROOT

LOGO = ROOT / "examples" / "logo.png"

PLAIN = """<svg xmlns="http://www.w3.org/2000/svg">
<filter id="é"><feGaussianBlur stdDeviation="2 1" result="soft"/>
<feFlood flood-color="#c04080" flood-opacity="0.5"/>
<feComposite in2="soft" operator="in"/></filter></svg>
"""

PREFIXED = """<?xml version="1.0" standalone="no"?>
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "absent.dtd" [
  <!ENTITY ns_svg "http://www.w3.org/2000/svg">
]>
<s:svg xmlns:s="&ns_svg;" xmlns:e="urn:editor"><!-- saved by an editor -->
<e:filter id="é"/><s:defs><s:g>
<s:filter e:label="x" id="é">
\t<s:feGaussianBlur result = 'soft' e:stdDeviation="9" stdDeviation=" 2e0,
   +1.0 "></s:feGaussianBlur><e:feTile/>
\t<s:feFlood style="flood-color:rgb(192,64,128);flood-opacity:50%"/>
\t<s:feComposite operator="in" in2="soft"/>
</s:filter></s:g></s:defs></s:svg>
"""


def filtered(pixcl, name, *settings):
    """The PNG that a filter makes of the logo, and what was said meanwhile."""
    done = pixcl("convert", LOGO, *settings, "-svg-filter", name, "png:-", text=False)
    return done.stdout, done.stderr.decode()


def written(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def image_filter(href):
    return f'<filter><feImage href="{href}"/></filter>'


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        ("\ufeff" + PLAIN).encode("utf-16-be"),
        ('<?xml version="1.0" encoding="ISO-8859-1"?>' + PLAIN).encode("latin-1"),
        PLAIN.replace("\n", "\r\n").encode(),
        PREFIXED.encode(),
        PREFIXED.replace("\n", "\r\n").encode("utf-16"),
    ],
    ids=["bom", "utf-16", "utf-16-be", "latin-1", "crlf", "prefixed", "all"],
)
def test_a_file_saved_another_way_gives_the_same_picture(pixcl, tmp_path, saved):
    (tmp_path / "saved.svg").write_bytes(saved)
    want = filtered(pixcl, written(tmp_path / "plain.svg", PLAIN))
    assert want != filtered(pixcl, written(tmp_path / "empty.svg", "<filter/>"))
    assert filtered(pixcl, "saved.svg#é") == want


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("windows-1252", "€"),
        ("ISO-8859-15", "œ"),
        ("latin1", "é"),
        ("utf8", "🌑"),
        ("KOI8-R", "тень"),
        ("Shift_JIS", "影表"),
        ("GB18030", "阴🌑"),
        ("ISO-2022-JP", "影"),
    ],
)
def test_a_declared_encoding_is_read(pixcl, tmp_path, encoding, name):
    text = f'<?xml version="1.0" encoding="{encoding}"?><!--{name * 5000}-->'
    (tmp_path / "saved.svg").write_bytes((text + PLAIN.replace("é", name)).encode(encoding))
    want = filtered(pixcl, written(tmp_path / "plain.svg", PLAIN))
    assert filtered(pixcl, f"saved.svg#{name}") == want


def test_a_file_may_have_a_hash_in_its_name(pixcl, tmp_path):
    assert filtered(pixcl, written(tmp_path / "a#1.svg", PLAIN)) == filtered(pixcl, "a#1.svg#é")


@pytest.mark.parametrize(
    ("text", "suffix", "message"),
    [
        ("<svg>\n\n<filter></svg>", "", "line 3"),
        ("<g><filter id='a'/><filter/><filter id='b'/></g>", "#c", "'c'; the ids are a, b"),
        ("", "", "line 1"),
        ("<?xml version='1.0' encoding='klingon'?><filter/>", "", "'klingon' is unknown"),
        ("<?xml version='1.0' encoding='ascii'?><a>é</a>", "", "byte 42 is not in the declared"),
        ("<filter>\n<feFlood flood-color='tael'/></filter>", "", "line 2: unknown colour 'tael'"),
        (None, "", "No such file"),
    ],
)
def test_trouble_names_the_file_and_writes_nothing(pixcl, tmp_path, text, suffix, message):
    if text is not None:
        written(tmp_path / "bad.svg", text)
    said = pixcl("convert", LOGO, "-svg-filter", "bad.svg" + suffix, "out.png", status=2).stderr
    assert "bad.svg" in said
    assert message in said
    assert not (tmp_path / "out.png").exists()


def test_external_entities_are_not_read(pixcl, tmp_path):
    written(tmp_path / "part.xml", "<feFlood/>")
    doctype = '<!DOCTYPE g [<!ENTITY e SYSTEM "part.xml">]>'
    empty = filtered(pixcl, written(tmp_path / "empty.svg", "<filter/>"))
    assert filtered(pixcl, written(tmp_path / "f.svg", doctype + "<g>&e;<filter/></g>")) == empty
    for inside in ["<filter>&e;</filter>", "<style>&e;</style><filter/>"]:
        written(tmp_path / "f.svg", f"{doctype}<g>{inside}</g>")
        said = pixcl("convert", LOGO, "-svg-filter", "f.svg", "out.png", status=2).stderr
        assert "'part.xml' is outside the document" in said


def test_what_a_still_picture_leaves_out_is_named(pixcl, tmp_path):
    sheet = "@import url(https://fonts.invalid/a);\n@keyframes k { to { flood-color: red } }"
    styled = PLAIN.replace("<filter", f"<style>{sheet}</style><filter")
    styled = styled.replace('"0.5"/>', '"0.5"><set attributeName="x" to="9"/></feFlood>')
    picture, said = filtered(pixcl, written(tmp_path / "f.svg", styled))
    assert picture == filtered(pixcl, written(tmp_path / "plain.svg", PLAIN))[0]
    assert "line 2: the style sheet 'https://fonts.invalid/a' is not fetched" in said
    assert "line 3: animations are not run" in said
    assert "line 4: animations are not run" in said


def test_entities_cannot_expand_without_end(pixcl, tmp_path):
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
    written(tmp_path / "f.svg", f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e12;</a>')
    said = pixcl("convert", LOGO, "-svg-filter", "f.svg", "out.png", status=2).stderr
    assert "amplification" in said


def test_the_background_is_transparent_with_a_warning(pixcl, tmp_path):
    text = '<filter>\n<feBlend in2="BackgroundImage"/></filter>'
    picture, said = filtered(pixcl, written(tmp_path / "f.svg", text))
    assert "line 2: BackgroundImage is transparent" in said
    assert (
        picture == filtered(pixcl, written(tmp_path / "g.svg", "<filter><feOffset/></filter>"))[0]
    )


def test_images_come_from_data_and_from_below_the_folder(pixcl, tmp_path):
    data = LOGO.read_bytes()
    (tmp_path / "svg" / "my art").mkdir(parents=True)
    (tmp_path / "svg" / "my art" / "logo.png").write_bytes(data)
    links = [
        "my art/logo.png",
        " my art/logo.png\n",
        "my%20art/../my%20art/logo.png",
        "data:image/png;base64," + base64.encodebytes(data).decode(),
        "data:image/png," + quote(data),
    ]
    results = {filtered(pixcl, written(tmp_path / "svg/f.svg", image_filter(x))) for x in links}
    assert len(results) == 1
    assert results.pop()[1] == ""


def test_any_other_image_is_an_error(pixcl, tmp_path):
    data = LOGO.read_bytes()
    outside = tmp_path / "svg-other.png"
    outside.write_bytes(data)
    (tmp_path / "svg").mkdir()
    (tmp_path / "svg" / "link.png").symlink_to(outside)
    (tmp_path / "svg" / "cut.png").write_bytes(data[: len(data) // 2])
    links = ["../svg-other.png", "%2e%2e/svg-other.png", outside, outside.as_uri(), "link.png"]
    for link in [*links, "absent.png", "cut.png", "f.svg", "#shape", "-", "data:,x"]:
        written(tmp_path / "svg/f.svg", image_filter(link))
        said = pixcl("convert", LOGO, "-svg-filter", "svg/f.svg", "out.png", status=2).stderr
        assert str(link)[:60] in said
        assert not (tmp_path / "out.png").exists()


def test_a_filter_from_standard_input_reads_no_file(pixcl, tmp_path):
    (tmp_path / "logo.png").write_bytes(LOGO.read_bytes())
    text = image_filter("logo.png")
    done = pixcl("convert", LOGO, "-svg-filter", "-", "out.png", input=text, status=2)
    assert "reads no file" in done.stderr


def test_the_settings_place_the_region(pixcl, tmp_path):
    settings = ["-svg-bbox", "5,5,20,10", "-svg-scale", "2", "-svg-canvas", "region"]
    png, _ = filtered(pixcl, written(tmp_path / "f.svg", PLAIN), *settings)
    assert (int.from_bytes(png[16:20], "big"), int.from_bytes(png[20:24], "big")) == (48, 24)


def test_unused_results_and_channels_are_not_computed(pixcl, tmp_path):
    text = '<filter><feTurbulence baseFrequency=".1"/><feDropShadow in="SourceGraphic"/></filter>'
    _, plan = filtered(pixcl, written(tmp_path / "f.svg", text), "--explain")
    assert "fe_octave" not in plan
    assert "[separable 11x11 on 1]" in plan
    _, plan = filtered(pixcl, ROOT / "examples" / "effects.svg#paper", "--explain")
    assert "fe_octave > fe_limit > f32x1" in plan


def test_the_renderer_example_draws_shadows_and_an_outline(pixcl):
    program = pixcl.path.parent / "examples" / "renderer"
    rows = subprocess.check_output([program], env=pixcl.env, text=True).splitlines()
    first, second, outline = rows[:16], rows[16:32], rows[32:]
    assert first[7].strip() == "########+."
    assert [row[10:] for row in second] == [row[:-10] for row in first]
    assert outline[5].strip() == "##      ##"
