"""Finds the programs that the tests drive. Run as a script, it installs those that are missing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path


def chromium():
    """The system's browser, or None for Playwright's own."""
    names = [os.environ.get("LVQDASH_TEST_BROWSER") or "chromium", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def nginx():
    return shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


def apt_install(package):
    if not shutil.which("apt-get"):
        return False
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    subprocess.run([*apt, "update", "-qq"], check=False)
    return subprocess.run([*apt, "install", "-y", "-qq", package], check=False).returncode == 0


def install():
    # Ubuntu's chromium is a snap, which cannot be driven from a test.
    release = Path("/etc/os-release")
    debian = release.exists() and "\nID=debian" in release.read_text()
    if not chromium() and not (debian and apt_install("chromium")):
        subprocess.run([sys.executable, "-m", "playwright", "install", "--with-deps", "chromium"], check=True)
    if not nginx() and not apt_install("nginx-light"):
        if not shutil.which("brew"):
            sys.exit("The tests need nginx: install it, and run them again.")
        subprocess.run(["brew", "install", "nginx"], check=True)


if __name__ == "__main__":
    install()
