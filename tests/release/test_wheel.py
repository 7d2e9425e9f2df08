"""The manylinux wheel, on a system with nothing but Python, and beside other wheels."""

import base64
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from .conftest import BUILD, ROOT
from .examples import commands, python_program

PYTHON = Path("/usr/bin/python3").resolve()
SITE = "venv/lib/*/site-packages"
SVG = """<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
  width="40" height="30"><circle cx="9" cy="9" r="8" fill="teal"/>
  <image x="20" width="20" height="30" xlink:href="{}"/></svg>"""
FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([ROOT / "packaging/build-wheel", folder], check=True)
    (wheel,) = folder.iterdir()
    return wheel


@pytest.fixture(scope="module")
def system(tmp_path_factory, wheel):
    """A root folder with a shell, Python, the C++ runtime, and the wheel installed in /venv."""
    root = tmp_path_factory.mktemp("system")
    standard = Path("/usr/lib", PYTHON.name)
    shutil.copytree(standard, root / standard.relative_to("/"))
    runtime = subprocess.check_output(["cc", "-print-file-name=libstdc++.so.6"], text=True).strip()
    files = ["/bin/bash", PYTHON, os.path.normpath(runtime), *standard.glob("*/_ctypes.*.so")]
    linked = re.findall(r"(/\S+) \(0x", subprocess.check_output(["ldd", *files], text=True))
    # NumPy links these, which are parts of glibc.
    linked += [Path(linked[0]).with_name(name) for name in ("libpthread.so.0", "libdl.so.2")]
    for file in map(Path, files + linked):
        (root / file.parent.relative_to("/")).mkdir(parents=True, exist_ok=True)
        shutil.copy(file, root / file.relative_to("/"))

    subprocess.run([PYTHON, "-m", "venv", "--without-pip", root / "venv"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", root / "venv/bin/python"]
    subprocess.run(
        [*pip, "install", "--no-compile", wheel], env={**os.environ, "PYTHONPATH": ""}, check=True
    )
    # Its paths from outside lead to the same files inside.
    (root / root.parent.relative_to("/")).mkdir(parents=True)
    (root / root.relative_to("/")).symlink_to("/")
    return root


@pytest.fixture
def run_bare(run, system, tmp_path):
    """Runs a line of shell in that system, on a copy of the scratch folder."""
    enter = [] if os.geteuid() == 0 else ["unshare", "--map-root-user"]
    if subprocess.call([*enter, "/usr/sbin/chroot", "/", "true"]):
        pytest.skip("this user may not change the root folder")
    # There is no /proc, from which the dynamic linker would learn the program's folder.
    variables = ["PATH=/venv/bin:/usr/bin", f"LD_ORIGIN_PATH={next(system.glob(SITE))}/pixcl"]

    def run_bare(line, statuses=(0,)):
        shutil.copytree(tmp_path, system / tmp_path.name, symlinks=True)
        shell = ["/bin/bash", "-o", "pipefail", "-ec", f"cd /{tmp_path.name}; {line}"]
        chroot = [*enter, "/usr/sbin/chroot", system]
        return run("env", "-i", *variables, *chroot, *shell, statuses=statuses)

    return run_bare


@pytest.mark.parametrize("line", list(commands(ROOT / "README.md")))
def test_the_readmes_commands(run_bare, lay_out, line):
    lay_out(line)
    run_bare(line.replace("build/pixcl", "pixcl"), statuses=(0, 1) if " diff " in line else (0,))


def test_the_readmes_python(run_bare, lay_out, tmp_path):
    program = python_program(ROOT / "README.md")
    lay_out(program)
    (tmp_path / "example.py").write_text(program)
    run_bare("python example.py")


@pytest.mark.parametrize(
    "job",
    [
        "coffee.jpg -resize 20% out.avif",
        "coffee.jpg -resize 20% out.jxl",
        "coffee.jpg -resize 20% out.webp",
        "coffee.jpg -compress Zip out.tif",
        "in.avif out.png",
        "in.jxl out.png",
        "in.heic out.png",
        "in.jp2 out.png",
        "in.svg out.png",
        f"logo.png -font {FONT.name} -annotate +4+20 Text out.png",
    ],
)
def test_the_codecs_give_this_builds_bytes(run, run_bare, lay_out, system, tmp_path, job):
    lay_out(job)
    shutil.copy(FONT, tmp_path)
    source, *_, output = job.split()
    if source == "in.jp2":
        Image.open(tmp_path / "logo.png").save(tmp_path / source)
    elif source == "in.svg":
        logo = base64.b64encode((tmp_path / "logo.png").read_bytes()).decode()
        (tmp_path / source).write_text(SVG.format(f"data:image/png;base64,{logo}"))
    elif source.startswith("in."):
        run(BUILD / "pixcl", "convert", "logo.png", source)
    assert run_bare(f"pixcl convert {job}") == ""
    run(BUILD / "pixcl", "convert", *job.split())
    assert (system / tmp_path.name / output).read_bytes() == (tmp_path / output).read_bytes()


def test_what_it_lacks_is_named(run_bare):
    lines = "pixcl convert xc:red a.heic || pixcl convert --device opencl xc:red -flip a.png"
    messages = run_bare(lines, statuses=[2])
    assert "needs the package libheif1" in messages
    assert "OpenCL" in messages


def test_it_stands_in_for_imagemagick(run_bare):
    assert run_bare("pixcl link bin; bin/identify -format %w -size 3x2 xc:red") == "3"


def test_it_uses_the_systems_opencl_and_heic_encoder(run, system, check_main_job, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("PIXCL_DEVICE", "opencl")
    check_main_job(system / "venv/bin/pixcl")
    run(system / "venv/bin/pixcl", "convert", "--device", "cpu", "out.jpg", "out.heic")


def test_its_tag_and_licences(wheel):
    assert re.search(r"-py3-none-manylinux_2_\d+_\w+\.whl$", wheel.name)
    with zipfile.ZipFile(wheel) as archive:
        files = {Path(name).name: name for name in archive.namelist() if name[-1] != "/"}
        owners = dict(re.findall(r"(?m)^(\S+): (\S+)", archive.read(files["INDEX"]).decode()))
        carried = {name.removeprefix("pixcl-") for name in files if name.startswith("pixcl-lib")}
        assert carried - set(owners) == {"libjbig.so.0"}
        assert b"no JBIG decoder" in archive.read(files["pixcl-libjbig.so.0"])
        assert not [name for name in carried if "x26" in name]
        for owner in owners.values():
            assert b"copyright" in archive.read(files[owner]).lower()


PACKAGES = ["pixcl", "PIL", "cv2", *(["torch"] if importlib.util.find_spec("torch") else [])]


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("first", range(len(PACKAGES)))
def test_beside_other_wheels(run, system, tmp_path, first, step):
    (installed,) = system.glob(SITE)
    for name in "pixcl", "pixcl.libs":
        (tmp_path / name).symlink_to(installed / name)
    order = (PACKAGES[first:] + PACKAGES[:first])[::step]
    run(sys.executable, Path(__file__).with_name("neighbours.py"), *order, PYTHONPATH=tmp_path)
