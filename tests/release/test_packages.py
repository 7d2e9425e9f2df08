import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from .conftest import BUILD, ROOT

CLIENT = ROOT / "tests/release/client.c"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """The Debian package, unpacked."""
    folder = tmp_path_factory.mktemp("deb")
    subprocess.run(["cpack", "-B", folder], cwd=BUILD, check=True)
    subprocess.run(["dpkg", "--extract", *folder.glob("*.deb"), folder / "root"], check=True)
    return folder / "root/usr"


@pytest.fixture(scope="module")
def libdir(prefix):
    return next(prefix.rglob("libpixcl.a")).parent


def test_the_debian_package_runs_the_main_job(prefix, check_main_job):
    check_main_job(prefix / "bin/pixcl")


def test_the_debian_package_names_the_libraries_of_formats(run, prefix):
    (package,) = prefix.parents[1].glob("*.deb")
    assert "libgif" in run("dpkg-deb", "--field", package, "Depends")
    recommended = run("dpkg-deb", "--field", package, "Recommends").strip().split(", ")
    for name in "heif", "de265", "avif", "jxl", "openjp2", "rsvg", "pangocairo":
        (own,) = (each for each in recommended if each.startswith(f"lib{name}"))
        assert run("dpkg-query", "-Wf", "${db:Status-Status}", own) == "installed"


def test_soname_and_symbols(run, libdir):
    assert "soname: [libpixcl.so.1]" in run("readelf", "-d", libdir / "libpixcl.so", LC_ALL="C")
    exported = run("nm", "-Dj", "--defined-only", libdir / "libpixcl.so").split()
    assert "pixcl_apply" in exported
    assert [name for name in exported if not name.startswith("pixcl_")] == []
    in_archive = run("nm", "-gj", "--defined-only", libdir / "libpixcl.a").split()
    assert [name for name in in_archive if not name.startswith(("pixcl_", "pxl_"))] == []


@pytest.mark.parametrize(
    "compiler",
    ["gcc -xc -std=c99", "clang -xc -std=c11", "g++ -xc++ -std=c++11", "clang++ -xc++ -std=c++20"],
)
def test_the_header_alone_and_the_client_by_pkg_config(run, prefix, libdir, compiler):
    run(*compiler.split(), *STRICT, "-fsyntax-only", prefix / "include/pixcl.h")
    flags = run("pkg-config", "--cflags", "--libs", "pixcl", PKG_CONFIG_PATH=libdir / "pkgconfig")
    run(*compiler.split(), *STRICT, CLIENT, *flags.split(), "-o", "client")
    assert run("./client", LD_LIBRARY_PATH=libdir) == "ok\n"


def test_the_static_library_by_pkg_config(run, libdir):
    query = ["pkg-config", "--static", "--cflags", "--libs", "pixcl"]
    flags = run(*query, PKG_CONFIG_PATH=libdir / "pkgconfig").replace("-lpixcl", "-l:libpixcl.a")
    run("cc", CLIENT, *flags.split(), "-o", "client")
    assert run("./client") == "ok\n"


@pytest.mark.parametrize(
    "lines",
    [
        "find_package(pixcl 1.0 REQUIRED)",
        f"include(FetchContent)\nFetchContent_Declare(pixcl SOURCE_DIR {ROOT})\n"
        "FetchContent_MakeAvailable(pixcl)",
    ],
    ids=["find_package", "FetchContent"],
)
def test_the_client_by_cmake(run, prefix, tmp_path, lines):
    text = f"cmake_minimum_required(VERSION 3.22)\nproject(client C)\n{lines}\n"
    for program, library in ("shared", "pixcl::pixcl"), ("static", "pixcl::static"):
        text += f"add_executable({program} {CLIENT})\ntarget_link_libraries({program} {library})\n"
    (tmp_path / "CMakeLists.txt").write_text(text)
    run("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "build")
    assert run("build/shared") == run("build/static") == "ok\n"


def test_the_man_page_has_every_command_and_step(run, prefix):
    page = run("man", "--warnings", "-l", prefix / "share/man/man1/pixcl.1", MANWIDTH=100)
    assert "warning:" not in page
    catalog = json.loads(run(BUILD / "pixcl", "help", "--json"))
    names = [step["name"] for step in catalog["steps"]]
    names += [setting["setting"] for setting in catalog["settings"]]
    commands = run(BUILD / "pixcl", "help").partition("Commands:")[2].partition("\n\n")[0]
    names += [f"pixcl {name}" for name in re.findall(r"(?m)^  (\w+)", commands)]
    assert {"pixcl serve", "pixcl link", "pixcl montage"} < set(names)
    assert [name for name in names if f"\n   {name}" not in page] == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("pixcl conv", "convert"),
        ("pixcl ser", "serve"),
        ("pixcl link --rem", "--remove"),
        ("pixcl convert in.png -uns", "-unsharp"),
        ("pixcl convert in.png +clo", "+clone"),
        ("pixcl convert in.png -gravity southe", "SouthEast"),
        ("pixcl convert in.png -colorspace gra", "Gray"),
        ("pixcl convert --device op", "opencl"),
        ("pixcl diff --met", "--metric"),
        ("pixcl convert --prof", "--profile"),
        ("pixcl convert in.png -flip ", ""),
        ("pixcl magick mogrify -path", "-path"),
        ("convert -uns", "-unsharp"),
        ("convert mog", ""),
        ("mogrify -path", "-path"),
        ("compare -dissim", "-dissimilarity-threshold"),
        ("magick mog", "mogrify"),
        ("magick mogrify -path", "-path"),
        ("magick in.png -gravity southe", "SouthEast"),
    ],
)
def test_completion(run, prefix, tmp_path, line, expected):
    run(prefix / "bin/pixcl", "link", "links")
    script = """source "$0"; complete -p "$1" >/dev/null || exit
                COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _pixcl "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}" """
    completion = prefix / "share/bash-completion/completions/pixcl"
    path = f"{tmp_path}/links:{prefix}/bin:{os.environ['PATH']}"
    assert run("bash", "-c", script, completion, *line.split(" "), PATH=path) == expected + "\n"


def test_completion_leaves_another_programs_name(run, tmp_path):
    shutil.copy("/bin/true", tmp_path / "convert")
    script = f"source {ROOT}/packaging/completion.bash; complete -p convert"
    run("bash", "-c", script, statuses=[1], PATH=f"{tmp_path}:{os.environ['PATH']}")


def test_the_pages_take_imagemagicks_names_and_give_them_back(run, prefix, tmp_path):
    share = shutil.copytree(prefix / "share", tmp_path / "share")
    (share / "man/man1/compare.1").write_text("another's")
    before = set(share.rglob("*"))
    run(ROOT / "packaging/link-pages", share)
    assert "pixcl mogrify" in run("man", "-M", share / "man", "mogrify")
    assert "_pixcl" in (share / "bash-completion/completions/mogrify").read_text()
    run(ROOT / "packaging/link-pages", "--remove", share)
    assert set(share.rglob("*")) == before
    assert (share / "man/man1/compare.1").read_text() == "another's"


def test_python_by_the_git_url(run, tmp_path, check_main_job):
    """It installs what is committed."""
    if not (ROOT / ".git").exists():
        pytest.skip("this copy is not a repository")
    # With these, ccache knows the files again in each new clone.
    cached = {"TMPDIR": tmp_path, "CCACHE_BASEDIR": tmp_path, "SKBUILD_BUILD_DIR": "build"}
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", f"git+{ROOT.as_uri()}", **cached)
    (wheel,) = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    run(sys.executable, "-m", "pip", "--python", "venv/bin/python", "install", wheel)
    check_main_job("venv/bin/pixcl")

    shutil.copy(ROOT / "examples/coffee.jpg", tmp_path)
    (tmp_path / "use.py").write_text(
        "import importlib.metadata, pixcl\n"
        "assert importlib.metadata.version('pixcl') == pixcl.__version__\n"
        "print(pixcl.open('coffee.jpg').resize('25%').blur(sigma=2).to_array().shape)\n"
    )
    assert run("venv/bin/python", "use.py") == "(100, 150, 3)\n"

    (tmp_path / "misuse.py").write_text(
        "import pixcl\npixcl.open('a').flip().blur(sgima=2)\n"
        "pixcl.open('a').composite('b', gravity='southeast').composite('b', gravity='suothwest')\n"
    )
    mypy = [sys.executable, "-m", "mypy", "--strict", "--python-executable", "venv/bin/python"]
    report = run(*mypy, "--cache-dir", os.devnull, "use.py", "misuse.py", statuses=[1])
    assert 'Unexpected keyword argument "sgima"' in report
    assert "suothwest" in report
    assert "Found 2 errors" in report

    run(sys.executable, "-m", "pip", "--python", "venv/bin/python", "install", "pytest")
    shutil.copytree(ROOT / "examples/pytest", tmp_path / "charts")
    assert "5 same" in run("venv/bin/python", "-m", "pytest", "charts", CI="true")
