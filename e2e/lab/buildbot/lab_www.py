"""Debian does not package Buildbot's pages, and a master with a web port does not start without this plugin."""
from buildbot.www.plugin import Application

application = Application(__name__, "A stand-in for Buildbot's pages")
