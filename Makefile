# Short names for CMake's commands. Each target first installs the Debian or Ubuntu packages that it
# lacks, with sudo unless you are root.
#
#   make           the command and the libraries, in build/
#   make demo      the main job on a photograph
#   make test      every test
#   make install   into PREFIX
#   make links     ImageMagick's names for the installed pixcl, in LINKS; `make unlink` undoes it
#   make deb       a Debian package, in build/
#   make wheel     a wheel that carries its libraries, in dist/
#   make dist      those two and the npm package, in dist/
#   make deps      only the packages that a build needs, as before `pip install .`

PREFIX ?= /usr/local
LINKS ?= $(PREFIX)/bin
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=

VENV := build/venv
CONFIGURE := cmake -S . -B build -G Ninja --log-level=WARNING $(CMAKE_FLAGS)
BUILD := cmake --build build --parallel $(JOBS)

.PHONY: all deps demo test test-deps install links unlink deb wheel dist clean
.NOTPARALLEL:
# Only the few modules that the tests import are compiled, and those once.
unexport PYTHONDONTWRITEBYTECODE

all: deps
	$(CONFIGURE) -DCMAKE_INSTALL_PREFIX=$(PREFIX)
	$(BUILD)

deps:
	@scripts/install-packages tools libraries late

demo: all
	build/pixcl convert --explain examples/coffee.jpg -resize 150% -unsharp 0x1 \
	    -color-matrix '1.1 0.05 0  0 1 0.05  0 0.1 0.85' \
	    examples/logo.png -gravity southeast -geometry +16+16 -composite build/demo.jpg
	@echo "Wrote build/demo.jpg from examples/coffee.jpg."

test-deps:
	@scripts/install-packages tools libraries late test

$(VENV)/ready: tests/requirements.txt | test-deps
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --no-compile -r $<
	touch $@

test: SHELL := bash -o pipefail
test: $(VENV)/ready
	$(CONFIGURE) -DPIXCL_TESTS=ON -DPIXCL_PYTHON=ON
	$(BUILD)
	ctest --test-dir build --parallel $(JOBS) --output-on-failure --no-tests=error | tee build/ctest.log
	$(VENV)/bin/pytest --quiet --numprocesses $(JOBS) --dist loadfile | tee build/pytest.log
	@echo; grep 'tests passed' build/ctest.log; tail -n 1 build/pytest.log

install: all
	cmake --install build --strip

links: install
	$(PREFIX)/bin/pixcl link $(LINKS)
	packaging/link-pages $(PREFIX)/share

unlink:
	$(PREFIX)/bin/pixcl link --remove $(LINKS)
	packaging/link-pages --remove $(PREFIX)/share

deb: all
	@scripts/install-packages package
	cd build && cpack

wheel:
	packaging/build-wheel

dist: deb wheel
	cp build/pixcl_*.deb dist
	node/pack build/pixcl

clean:
	rm -rf build
