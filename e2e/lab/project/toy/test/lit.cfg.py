import os
import pathlib
import random
import tempfile

import lit.formats


def draw(name, odds):
    """One of `odds` at random or, so that a run can be repeated, the next digit of the file $TMPDIR/<name>."""
    file = pathlib.Path(tempfile.gettempdir(), name)
    if not file.exists():
        return random.choice(odds)
    digits = file.read_text()
    file.write_text(digits[1:] + digits[0])
    return digits[0]


config.name = "Toy"
config.suffixes = [".toy"]
config.test_format = lit.formats.ShTest()
config.test_source_root = os.path.dirname(__file__)
config.substitutions.append((r"\btoy-opt\b", os.path.join(config.toy_bin, "toy-opt")))
config.substitutions.append((r"\bFileCheck\b", os.path.join(config.llvm_bin, "FileCheck")))
config.environment["PATH"] = os.pathsep.join([config.llvm_bin, config.environment["PATH"]])
config.environment["TOY_HASH_SEED"] = draw("toy-hash-seed", "01")
config.environment["TOY_MACHINE_BUSY"] = draw("toy-machine-busy", "0000000001")
