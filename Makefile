# Each target sets up what it needs in .venv. To choose the Python: make test PYTHON=python3.13

BIN := .venv/bin
LOCK := tests/requirements.lock
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint $(LOCK)

IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
CANDIDATES := python3 python3.15 python3.14 python3.13 python3.12 python3.11
PYTHON ?= $(shell for each in $(CANDIDATES); do $$each $(IS_RECENT) && echo $$each && exit; done; echo python3)

.PHONY: play test lint page workflow relay internet windows bench train fuzz screenshots lock clean

play: .venv/.game
	@$(BIN)/coup

# More workers than cores, as many tests wait for other processes. Those start sooner with bytecode.
CORES = $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
test: .venv/.dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q --dist worksteal -n $$(($(CORES) + 2))

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --exclude ^coup_tui/ssh/ --follow-imports silent
	$(BIN)/lint-imports

# The page's linter and type check. It also installs axe-core, which the tests then use.
page: tests/page/node_modules/.package-lock.json
	tests/page/node_modules/.bin/biome ci --error-on-warnings --config-path tests/page coup_tui/web/page
	tests/page/node_modules/.bin/tsc --project tests/page

workflow: .venv/actionlint/bin/actionlint
	$<

# The real iroh-relay, which the tests then use in place of their stand-in. It needs Rust.
relay: .venv/iroh-relay/bin/iroh-relay

# Games between every pair of homes, and under delay and loss. Some: make internet ONLY=poor_line
internet: .venv/.dev
	$(BIN)/pytest -v -n $$(($(CORES) + 1)) tests/e2e/every_home.py -k "$(ONLY)"

# What depends most on the system, on Windows' Python under wine. For all: make windows ONLY=tests
ON_WINDOWS := tests/e2e/test_own_network.py tests/e2e/test_plain.py tests/e2e/test_verify.py \
	tests/protocol/net tests/protocol/log tests/client tests/cli tests/plain \
	tests/web/test_seats.py tests/web/test_site.py
windows: .venv/.dev
	bash .ci/windows -q -n auto $(or $(ONLY),$(ON_WINDOWS))

# All the benchmarks, or some: make bench ONLY="latency sim"
bench: .venv/.dev
	@$(INSTALL) --editable '.[bench]' || echo "The peers could not be installed: going on without."
	$(BIN)/python -m tests.benchmarks $(ONLY)

# The network of the bot `hard`, from its seed. It needs a C compiler.
train: .venv/.dev
	$(BIN)/python -m tests.training

# A minute for each target, or: make fuzz SECONDS=600 ONLY="records wild_host"
fuzz: .venv/.dev
	@$(INSTALL) --editable '.[fuzz]'
	$(BIN)/python -m tests.fuzz --seconds $(or $(SECONDS),60) $(ONLY)

screenshots: .venv/.dev
	$(BIN)/python -m tests.screenshots
	$(BIN)/python -m tests.screenshots.page

# One lock for every system and Python. To move to the newest releases: make lock UPGRADE=1
lock: .venv/.created
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --quiet \
		--custom-compile-command 'make lock' --output-file $(LOCK) $(if $(UPGRADE),--upgrade)

clean:
	rm -rf .venv tests/page/node_modules

.venv/.created:
	@$(PYTHON) $(IS_RECENT) || { \
		echo "Coup needs Python 3.11 or later, which $(PYTHON) is not." \
			"Install one, or name it: make $(MAKECMDGOALS) PYTHON=/path/to/python" >&2; exit 1; }
	@$(PYTHON) -c 'import ensurepip, venv' 2>/dev/null || { \
		echo "$(PYTHON) cannot make a virtual environment." \
			"On Debian or Ubuntu: sudo apt install python3-venv" >&2; exit 1; }
	$(PYTHON) -m venv .venv
	@touch $@

.venv/actionlint/bin/actionlint: | .venv/.created
	@command -v micromamba >/dev/null || { echo "Installing actionlint needs micromamba." >&2; exit 1; }
	micromamba create --yes --quiet --prefix "$(CURDIR)/.venv/actionlint" \
		--override-channels --channel conda-forge actionlint

tests/page/node_modules/.package-lock.json: tests/page/package-lock.json
	@command -v npm >/dev/null || { echo "Checking the page needs npm." >&2; exit 1; }
	npm ci --prefix tests/page --ignore-scripts --no-audit --no-fund

.venv/iroh-relay/bin/iroh-relay: | .venv/.created
	@command -v cargo >/dev/null || { echo "Building iroh-relay needs Rust's cargo." >&2; exit 1; }
	cargo install iroh-relay@1.2.0 --features server --locked --root .venv/iroh-relay

.venv/.game: .venv/.created pyproject.toml $(LOCK)
	@echo "Installing the game into .venv..."
	@$(INSTALL) --editable .
	@touch $@

.venv/.dev: .venv/.created pyproject.toml $(LOCK)
	@echo "Installing the game and its development tools into .venv..."
	@$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/.game
