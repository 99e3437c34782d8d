# Publishes the labs on GitHub Pages. Copy this file to .github/workflows/pages.yml.
name: Publish the labs

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      # Only a build from statelab's source needs Node.
      - uses: actions/setup-node@v7
        with:
          node-version: "22"
      - name: Install statelab, from a wheel if the repository holds one
        run: |
          wheel=$(find . -maxdepth 1 -name 'statelab-*.whl' | sort -V | tail -n 1)
          python -m pip install "${wheel:-.}"
      # Add `--lab DIR` for each lab of your own.
      - run: statelab build _site
      - uses: actions/upload-pages-artifact@v5

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
