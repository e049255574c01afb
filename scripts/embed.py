#!/usr/bin/env python3
"""usage: embed.py ROOT OUT.c OUT.h FILE...

Turns each file NAME.SUFFIX into the constant rill_text_NAME, with a digest for cache keys.
"""

import hashlib
import sys
from pathlib import Path

HEADER = """#ifndef RILL_EMBEDDED_H
#define RILL_EMBEDDED_H

#include <stddef.h>
#include <stdint.h>

typedef struct {{
    const char *data;
    size_t size;
    uint64_t digest;
}} rill_text;

{declarations}
#endif
"""


def definition(path: Path, root: Path) -> str:
    text = f'#line 1 "{path.relative_to(root)}"\n'.encode() + path.read_bytes()
    digest = hashlib.sha256(text).hexdigest()[:16]
    data = ",".join(map(str, text))
    return (
        f"const rill_text rill_text_{path.stem} = "
        f"{{ (const char[]){{ {data} }}, {len(text)}, 0x{digest}U }};\n"
    )


def main() -> None:
    root, source, header, *paths = (Path(argument).resolve() for argument in sys.argv[1:])
    declarations = "".join(f"extern const rill_text rill_text_{path.stem};\n" for path in paths)
    header.write_text(HEADER.format(declarations=declarations))
    definitions = "".join(definition(path, root) for path in paths)
    source.write_text(f'#include "{header.name}"\n{definitions}')


if __name__ == "__main__":
    main()
