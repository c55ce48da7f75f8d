"""Converts files with another parser, for timing. usage: with_parser.py PARSER OUT FILE..."""

import sys
from collections.abc import Callable
from pathlib import Path

Convert = Callable[[Path], str]


def pymupdf4llm() -> Convert:
    from pymupdf4llm import to_markdown

    return lambda path: str(to_markdown(str(path), use_ocr=False))


def liteparse() -> Convert:
    from liteparse import LiteParse

    parser = LiteParse(output_format="markdown", ocr_enabled=False, quiet=True)
    return lambda path: str(parser.parse(str(path)).text)


def faster_paddle() -> Convert:
    from faster_paddle import OcrEngine

    engine = OcrEngine(model_size="small", threads=1)
    return lambda path: str(engine.ocr(path.read_bytes())["text"])


# Each imports its library only when it is chosen, so that no parser pays for another's start.
PARSERS = {"pymupdf4llm": pymupdf4llm, "liteparse": liteparse, "faster-paddle": faster_paddle}


def main(parser: str, out: Path, paths: list[Path]) -> None:
    convert = PARSERS[parser]()
    out.mkdir(parents=True, exist_ok=True)
    for path in paths:
        (out / f"{path.stem}.md").write_text(convert(path), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), [Path(name) for name in sys.argv[3:]])
