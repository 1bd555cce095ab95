"""The readers advise flags of the command line. On the page, other advice takes their place."""

import re

_ADVICE = {
    r" \((see )?--[a-z -]+\)": "",
    r"which goes with --board FILE and --pieces": "which is painted on this page",
    r"(?<=For Knuth's text, )say --format dlx": "begin the file with a line such as '| a comment'",
    r"say --format csv or dlx": "end its name in .csv or .dlx",
    r"say --format dlx": "end its name in .dlx",
    r"--format NAME forces one, .*": "A name that ends in .toml, .json, .xmpuzzle, .dlx or .csv forces one",
}


def for_the_page(message: str) -> str:
    for advice, instead in _ADVICE.items():
        message = re.sub(advice, instead, message)
    return message
