"""Find the user's DisSim jar and a Java to run it, without starting either."""

import os
import zipfile
from pathlib import Path

from ctrlsimp_cli.errors import ModelError, UsageError

JAR_CURE = (
    "Build https://github.com/Lambda-3/DiscourseSimplification and give --dissim-jar or "
    "CTRLSIMP_DISSIM_JAR the file whose name ends in jar-with-dependencies.jar."
)
JAVA_CURE = "Install Java 11 or later, or set JAVA_HOME to its folder."

_ENTRY_POINT = "org/lambda3/text/simplification/discourse/runner/discourse_tree/model/SentenceLeaf"


def find_jar(given: str | Path | None) -> Path:
    name = given or os.environ.get("CTRLSIMP_DISSIM_JAR")
    if not name:
        raise UsageError(f"--splitter dissim needs DisSim's jar. {JAR_CURE}")
    jar = Path(os.path.expanduser(name)).absolute()  # noqa: PTH111 (pathlib raises on "~nobody")
    try:
        with zipfile.ZipFile(jar) as archive:
            archive.getinfo(f"{_ENTRY_POINT}.class")
    except OSError as error:
        raise ModelError(f"{name}: {error.strerror or 'cannot read it'}. {JAR_CURE}") from error
    except (zipfile.BadZipFile, KeyError) as error:
        raise ModelError(f"{name}: not DisSim's jar. {JAR_CURE}") from error
    if os.pathsep in str(jar):
        raise ModelError(f"{jar}: Java cannot load a path with '{os.pathsep}' in it. Move the jar.")
    return jar


def find_jvm() -> Path:
    import jpype  # type: ignore[import-untyped]  # only this splitter needs it

    try:
        return Path(jpype.getDefaultJVMPath()).absolute()
    except (jpype.JVMNotFoundException, jpype.JVMNotSupportedException, OSError) as error:
        raise ModelError(f"DisSim needs Java, and none was found. {JAVA_CURE}") from error
