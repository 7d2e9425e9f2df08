"""The command with drivers that are missing, wrong or broken. See tests/faults/fake_opencl."""

import json
import os
import re
import signal
import subprocess

import pytest
from file_makers import noise, png

pytestmark = pytest.mark.skipif("PIXCL_TEST_CPU_ONLY" in os.environ, reason="there is no OpenCL")

JOB = ["in.png", "-negate"]


@pytest.fixture
def expected(pixcl, tmp_path):
    (tmp_path / "in.png").write_bytes(png(noise(64, 120, 4), [0]))
    return pixcl("convert", *JOB, "pam:-", text=False).stdout


@pytest.fixture
def fake(pixcl, tmp_path):
    """The environment for a fake driver with these settings, and a cache of the test's own."""

    def fake(**settings):
        return {
            "LD_LIBRARY_PATH": str(pixcl.path.parent / "tests/faults/fake_opencl"),
            "FAKE_OPENCL": ",".join(f"{name}={value}" for name, value in settings.items()),
            "OCL_ICD_VENDORS": os.environ.get("OCL_ICD_VENDORS", "/etc/OpenCL/vendors"),
            "XDG_CACHE_HOME": str(tmp_path / "cache"),
        }

    return fake


def devices(pixcl, env):
    return json.loads(pixcl("devices", "--json", env=env).stdout)


@pytest.mark.parametrize(("device", "reason"), [("cpu", "asked for"), ("auto", "to start it")])
def test_a_small_job_never_loads_opencl(pixcl, fake, expected, device, reason):
    options = ["--explain", "--device", device]
    done = pixcl("convert", *options, *JOB, "pam:-", env=fake(abort_on_load=1), text=False)
    assert done.stdout == expected
    assert re.search(f"device: cpu .*{reason}", done.stderr.decode())


@pytest.mark.usefixtures("expected")
@pytest.mark.parametrize(
    ("missing", "reason"),
    [
        ("library", "OpenCL is not installed"),
        ("no_platform", "no driver is installed"),
        ("no_device", "no driver finds one"),
    ],
)
def test_without_opencl(pixcl, fake, tmp_path, missing, reason):
    env = fake(**{missing: 1})
    if missing == "library":
        (tmp_path / "libOpenCL.so.1").touch()  # the search ends here, with nothing to load
        env["LD_LIBRARY_PATH"] = str(tmp_path)
    assert reason in pixcl("convert", "--device=gpu", *JOB, "out.png", env=env, status=2).stderr
    assert not (tmp_path / "out.png").exists()
    listed = devices(pixcl, env)
    assert [device["id"] for device in listed["devices"]] == ["cpu"]
    assert reason in listed["opencl_error"]


@pytest.mark.usefixtures("expected")
def test_a_forced_device_never_falls_back(pixcl, fake, tmp_path):
    (tmp_path / "out.png").write_text("old")
    env = fake(gpu=1, name="Acme", fail_command=2)
    done = pixcl("convert", "--device=gpu", *JOB, "out.png", env=env, status=2)
    assert "Acme: a kernel failed with CL_INVALID_COMMAND_QUEUE" in done.stderr
    assert (tmp_path / "out.png").read_text() == "old"
    done = pixcl("convert", "--device=opencl:1", *JOB, "out.png", env=env, status=2)
    assert "there is no device opencl:1" in done.stderr


def test_tiling_gives_the_same_bytes(pixcl, expected):
    options = ["--device=opencl", "--device-memory=64K"]
    assert pixcl("convert", *options, *JOB, "pam:-", text=False).stdout == expected


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="that build tears down, to look for leaks")
def test_a_driver_that_hangs_at_exit_holds_nothing_up(pixcl, fake, expected):
    env = fake(hang_at_exit=1)
    assert (
        pixcl("convert", "--device=opencl", *JOB, "pam:-", env=env, text=False).stdout == expected
    )


def test_processes_race_for_the_cache(pixcl, tmp_path, expected):
    """With the real driver's binaries."""
    env = {**pixcl.env, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    command = [pixcl.path, "convert", "--device=opencl", *JOB, "pam:-"]

    def race(count):
        jobs = [
            subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE)
            for _ in range(count)
        ]
        assert [job.communicate()[0] for job in jobs] == [expected] * count
        (entry,) = (tmp_path / "cache/pixcl").iterdir()
        return entry

    race(1).unlink()  # PoCL's own cache is warm now
    entry = race(8)
    written = entry.stat().st_ino
    assert race(1).stat().st_ino == written


def test_devices_says_what_is_not_used(pixcl, fake):
    env = fake(gpu=1, name="Acme Painter", driver="7.1", rival=1)
    _, rival, acme = re.split(r"^opencl:\d +", pixcl("devices", env=env).stdout, flags=re.MULTILINE)
    assert rival.startswith("Rival (gpu")
    assert "not exact, so auto never picks it" in rival
    assert "not checked yet" not in rival
    assert all(part in acme for part in ["Acme Painter (gpu", "driver 7.1", "not checked yet"])
    assert [device["exact"] for device in devices(pixcl, env)["devices"]] == [True, False, True]
    off = {**env, "PIXCL_DISABLE_DEVICES": "painter"}
    assert "not used: switched off" in pixcl("devices", env=off).stdout
    assert "auto never picks it" in pixcl("devices", env=fake()).stdout


def test_the_cpu_passes_the_selftest(pixcl, fake):
    done = pixcl("selftest", "--json", "--device=cpu", env=fake(abort_on_load=1))
    report = json.loads(done.stdout)
    assert report["passed"]
    operations = {op["name"] for op in json.loads(pixcl("help", "--json").stdout)["operations"]}
    passed = {check["name"] for check in report["checks"] if check["passed"]}
    assert {"point", "reduce", "format u16x2", "blur", *operations} <= passed


def test_the_selftest_checks_the_gpu_that_auto_would_use(pixcl, fake):
    env = fake(gpu=1, name="Acme", rival=1, dead_kernels=1)
    assert pixcl("selftest", "--device=auto", env=env, status=1).stdout.startswith("device: Acme")


def test_the_selftest_names_wrong_pixels_and_devices_remembers(pixcl, fake):
    env = fake(gpu=1, dead_kernels=1, driver=1)
    text = pixcl("selftest", "--device=auto", env=env, status=1).stdout
    for check in ["point", "stencil", "multipass, buffers", "blur"]:
        assert re.search(rf"FAIL {check}: channel \d of the pixel \(0, 0\) is \S+, not \S+", text)
    for op in json.loads(pixcl("help", "--json").stdout)["operations"]:
        assert f"FAIL {op['name']}: channel" in text
    assert "stencil runs on the CPU: the device failed" in pixcl("devices", env=env).stdout
    assert devices(pixcl, env)["devices"][1]["checked"]
    assert not devices(pixcl, fake(gpu=1, driver=2))["devices"][1]["checked"]


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"abort_on_load": 1}, "the driver crashed"),
        ({"abort_on_launch": 1, "dead_kernels": 1}, "the driver crashed"),
        ({"fail_command": 1, "dead_kernels": 1}, "CL_INVALID_COMMAND_QUEUE"),
    ],
)
def test_the_selftest_reports_a_broken_driver(pixcl, fake, settings, fault):
    done = pixcl("selftest", "--json", "--device=opencl", env=fake(**settings), status=1)
    report = json.loads(done.stdout)
    assert not report["passed"]
    assert report["checks"][-1]["name"] == "driver"
    assert fault in report["checks"][-1]["fault"]


def test_a_gpu_that_crashed_in_the_selftest_gets_no_job(pixcl, fake):
    env = fake(gpu=1, abort_on_launch=1, dead_kernels=1)
    pixcl("selftest", "--device=auto", env=env, status=1)
    text = pixcl("devices", env=env).stdout
    assert "every job runs on the CPU: the device did not finish" in text


@pytest.mark.usefixtures("expected")
def test_a_crash_in_a_job_leaves_the_files_as_they_were(pixcl, fake, tmp_path):
    before = (tmp_path / "in.png").read_bytes()
    env = {**fake(abort_on_launch=1), "XDG_CACHE_HOME": os.devnull}
    pixcl("convert", "--device=opencl", *JOB, "in.png", env=env, status=-signal.SIGABRT)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_devices_reports_a_crash(pixcl, fake):
    assert "the driver crashed" in pixcl("devices", env=fake(abort_on_load=1), status=2).stderr
