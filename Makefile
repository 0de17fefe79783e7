# The first of these that is Python 3.11 or newer; `make PYTHON=...` chooses another.
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null \
	&& echo $$python && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable
unexport ARGS  # results are reused only with the same variables

.PHONY: help setup judge fuzz explain exhaust bench slowest audit test lint benchmark clean

help: ## list these targets; ARGS="..." passes arguments on
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-10s %s\n", $$1, $$2 }' Makefile

setup: $(BIN)/judge ## install the judge into .venv

judge: setup ## compare every solver on its problem's cases
	@$(BIN)/judge run $(ARGS)

fuzz: setup ## look for inputs that solvers get wrong, and shrink them
	@$(BIN)/judge fuzz $(ARGS)

explain: setup ## name the faulty line of each wrong solver, and try a fix
	@$(BIN)/judge explain $(ARGS)

exhaust: setup ## try every input of each problem's finite space
	@$(BIN)/judge exhaust $(ARGS)

bench: setup ## rank the right solvers by their time
	@$(BIN)/judge bench $(ARGS)

slowest: setup ## look for the input that costs each solver most
	@$(BIN)/judge slowest $(ARGS)

audit: setup ## find what each problem's cases would let through
	@$(BIN)/judge audit $(ARGS)

test: .venv/dev-installed ## run the tests; COVERAGE=1 also prints their coverage
ifdef COVERAGE
	$(BIN)/coverage erase
	$(BIN)/coverage run -m pytest --numprocesses 3 $(ARGS)
	$(BIN)/coverage combine --quiet
	$(BIN)/coverage report
else
	$(BIN)/pytest --numprocesses 3 $(ARGS)
endif

lint: .venv/dev-installed ## run ruff, mypy and import-linter
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy judge
	@# Solvers share file names, so each folder is checked apart.
	for folder in cases/*/ solutions/*/; do find "$$folder" -name '*.py' -exec $(BIN)/mypy {} + || exit; done
	$(BIN)/lint-imports

benchmark: .venv/dev-installed .venv/benchmark-installed ## measure the judge itself; docs/performance.md has the figures
	$(BIN)/python -m tests.benchmarks $(ARGS)

clean: ## remove .venv and what the tools left
	rm -rf .venv .coverage* .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache
	find . -name __pycache__ -type d -prune -exec rm -rf {} +

$(BIN)/judge: pyproject.toml
	@echo "Setting up .venv ..." >&2
	@python="$(PYTHON)"; test -n "$$python" || { echo "judge needs Python 3.11 or newer" >&2; exit 2; }; \
		"$$python" -m venv .venv >&2
	@$(INSTALL) . >&2
	@$(BIN)/python -m compileall -q judge >&2
	@touch $@

.venv/%-installed: $(BIN)/judge
	$(INSTALL) '.[$*]'
	@touch $@
