"""Prints the seconds that rapidocr takes for each image, without its start. usage: with_rapidocr.py IMAGE..."""

import sys
import time

from rapidocr import RapidOCR


def main(paths: list[str]) -> None:
    engine = RapidOCR()
    engine(paths[0])
    for path in paths:
        start = time.perf_counter()
        engine(path)
        print(time.perf_counter() - start)


if __name__ == "__main__":
    main(sys.argv[1:])
