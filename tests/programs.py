"""Finds the programs that the tests drive. Run as a script, it installs those that are missing.

Firefox, WebKit and nginx are only installed with --all. With --node, only Node is.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

# Chromium without a window. Building one takes a quarter of a browser test's time.
HEADLESS_SHELL = "chromium-headless-shell"


def chromium(*preferred):
    """The system's browser, or None for Playwright's own."""
    chosen = os.environ.get("LVQDASH_TEST_BROWSER")
    names = [chosen] if chosen else [*preferred, "chromium"]
    return next(filter(None, map(shutil.which, [*names, "google-chrome"])), None)


def nginx():
    return shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


def firefox():
    return shutil.which("firefox-esr") or shutil.which("firefox")


def webkit_driver():
    return shutil.which("xvfb-run") and shutil.which("WebKitWebDriver")


def is_debian():
    release = Path("/etc/os-release")
    return release.exists() and "\nID=debian" in release.read_text()


def apt_install(*packages):
    if not shutil.which("apt-get"):
        return False
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    subprocess.run([*apt, "update", "-qq"], check=False)
    return subprocess.run([*apt, "install", "-y", "-qq", *packages], check=False).returncode == 0


def install(program, debian, homebrew):
    """Install a program that is missing, from the package of that name on Debian or in Homebrew."""
    if shutil.which(program) or apt_install("--no-install-recommends", debian):
        return
    if not shutil.which("brew"):
        sys.exit(f"The tests need {program}: install it, and run them again.")
    subprocess.run(["brew", "install", homebrew], check=True)


def install_chromium():
    # Ubuntu's chromium is a snap, which cannot be driven from a test.
    if not chromium() and not (is_debian() and apt_install("chromium")):
        subprocess.run([sys.executable, "-m", "playwright", "install", "--with-deps", "chromium"], check=True)
    if is_debian() and not shutil.which(HEADLESS_SHELL):
        apt_install(HEADLESS_SHELL)


def install_for_the_slow_tests():
    if is_debian() and not (firefox() and webkit_driver()):
        apt_install("--no-install-recommends", "firefox-esr", "webkit2gtk-driver", "xvfb", "xauth")
    if not nginx():
        install("nginx", debian="nginx-light", homebrew="nginx")


if __name__ == "__main__":
    if "--node" in sys.argv:
        install("npm", debian="npm", homebrew="node")
    else:
        install_chromium()
    if "--all" in sys.argv:
        install_for_the_slow_tests()
