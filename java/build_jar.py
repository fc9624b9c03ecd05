"""Compiles java/src into gym_microrts/engine.jar. Needs only Python and a JDK."""

import os
import re
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
JAR = ROOT / "gym_microrts" / "engine.jar"
RELEASE = 17
HOW_TO_INSTALL = f"""\
gridarena needs a JDK, version {RELEASE} or newer, to compile its µRTS engine. Install one:
  Debian, Ubuntu   sudo apt install default-jdk-headless
  Fedora           sudo dnf install java-latest-openjdk-devel
  macOS            brew install --cask temurin
  Windows          winget install EclipseAdoptium.Temurin.21.JDK
  conda            conda install -c conda-forge openjdk
If you have one already, put its javac on the PATH or set JAVA_HOME.
The `jre` extra cannot stand in: it brings Java to run a built wheel, and has no compiler."""


def find_javac() -> str:
    problem = "No javac was found."
    home = os.environ.get("JAVA_HOME")
    at_home = shutil.which("javac", path=Path(home, "bin")) if home else None
    for javac in filter(None, [at_home, shutil.which("javac")]):
        answer = subprocess.run([javac, "-version"], capture_output=True, text=True, check=False)
        version = re.search(r"javac (\d+)\S*", answer.stdout + answer.stderr)
        if version and int(version[1]) >= RELEASE:
            return javac
        problem = f"{javac} is {version[0]}." if version else f"{javac} does not run."
    raise SystemExit(f"{problem}\n{HOW_TO_INSTALL}")


def build_jar() -> None:
    sources = sorted(path.relative_to(ROOT) for path in (ROOT / "java" / "src").rglob("*.java"))
    with tempfile.TemporaryDirectory() as classes:
        flags = ["--release", str(RELEASE), "-encoding", "UTF-8", "-d", classes]
        flags += ["-sourcepath", "java/signatures", "-implicit:none"]
        if subprocess.run([find_javac(), *flags, *sources], cwd=ROOT, check=False).returncode:
            raise SystemExit("The µRTS engine did not compile; javac's messages are above.")
        partial = JAR.with_name("partial.jar")
        with zipfile.ZipFile(partial, "w") as jar:
            for path in sorted(Path(classes).rglob("*.class")):
                name = path.relative_to(classes).as_posix()
                jar.writestr(zipfile.ZipInfo(name), path.read_bytes())
        partial.replace(JAR)


if __name__ == "__main__":
    build_jar()
