"""Words that pictures stand for: the files of the `pictures` folder, and those that users have taught for good."""

from __future__ import annotations

from pathlib import Path

from PIL import Image

from i2a_ros.core import vocabulary
from i2a_ros.core.errors import BadInput, Fault
from i2a_ros.core.frames import Picture
from i2a_ros.core.pictures import pictures_in
from i2a_ros.core.resources import data_folder
from i2a_ros.perception.recognition.descriptions import is_measurable, words_of

_LONGEST, _MOST_WORDS = 60, 6  # letters of a name, and the words of one that a phrase is searched for


def named_files(pictures: Path | None) -> dict[str, Path]:
    files = {words_of(name): path for name, path in {**_taught(), **pictures_in(pictures)}.items()}
    return {name: path for name, path in files.items() if name and _is_free(name)}


def taught_words() -> list[str]:
    return list(_taught())


def keep_word(word: str, example: Picture | None, pictures: Path | None) -> None:
    """Without an example, the word is forgotten."""
    name = words_of(word)
    if not 0 < len(name) <= _LONGEST or len(name.split()) > _MOST_WORDS:
        raise BadInput(f"A name has from 1 to {_LONGEST} letters and digits, in at most {_MOST_WORDS} words.")
    path = _folder() / f"{name}.png"
    try:
        if example is None:
            return path.unlink(missing_ok=True)
        if not _is_free(name):
            raise BadInput(f"{name!r} has a meaning already, which the camera measures. Choose another word.")
        if name in map(words_of, pictures_in(pictures)):
            raise BadInput(f"{name!r} has a picture in {pictures} already. Replace that, or choose another word.")
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(example.views[0].rgb).save(draft := path.with_suffix(".part"), "PNG")
        draft.replace(path)
    except OSError as error:
        raise Fault(f"Cannot write {path}: {error.strerror}.") from error


def _is_free(name: str) -> bool:
    """red.png must not change what red is.

    All that is measured of a mug is that it is deep and round, so its picture knows better.
    """
    return not is_measurable(name) or vocabulary.SHAPES.get(name) == "cup"


def _taught() -> dict[str, Path]:
    return pictures_in(_folder()) if _folder().is_dir() else {}


def _folder() -> Path:
    return data_folder() / "words"
