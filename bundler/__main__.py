"""Runs the whole build. Each part adds its files to one bundle, which is then written."""

from bundler import playground, runtime, scripts
from bundler.bundle import Bundle
from bundler.tools import ASSETS, install_node_packages

install_node_packages()
bundle = Bundle()
for part in (scripts, runtime, playground):
    part.produce(bundle)
bundle.write(ASSETS)
