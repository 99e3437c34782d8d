ROOT := ../..
BIN := $(abspath $(ROOT)/.venv/bin)
# Debian has no Quarto, so it comes from conda-forge unless there is one on the PATH.
QUARTO := $(abspath $(ROOT)/.cache/quarto)
WITH_QUARTO := $(if $(shell command -v quarto),,micromamba run --prefix $(QUARTO))

.PHONY: test

test: $(ROOT)/.venv/hosts-ready $(if $(WITH_QUARTO),$(QUARTO)/bin/quarto)
	cd $(ROOT) && $(WITH_QUARTO) $(BIN)/pytest -s tests/other_hosts

$(QUARTO)/bin/quarto:
	@command -v micromamba >/dev/null || { echo "Put quarto, or micromamba, on the PATH."; exit 1; }
	micromamba create --yes --quiet --prefix $(QUARTO) --channel conda-forge quarto

$(ROOT)/.venv/hosts-ready: $(ROOT)/pyproject.toml
	$(BIN)/pip install --quiet --group $(ROOT)/pyproject.toml:hosts
	touch $@
