GUIDE = """\
---
title: Guide
# not a heading
---
Before any heading.

# The *Guide*

Welcome.

## Install

Run this:

```sh
# not a heading either
make   install
```

### Linux

* one
* two
  ```
  nested
  ```

### Café `au` lait

> ## quoted

Use
---

| a | b |
|---|--:|
| 1 | 2 |

    indented

### Linux

Last words.
"""

INDEX = """\
h1.0 The Guide
 h2.0 Install
  h3.0 Linux
  h3.1 Café au lait
 h2.1 Use
  h3.2 Linux
---
code:2 para:4 list:1 table:1 quote:1
"""

INDEX_WITH_LINES = """\
frontmatter (L1-4, 8w)
root (L5-5, 3w)
h1.0 The Guide (L7-43, 51w)
 h2.0 Install (L11-30, 29w)
  h3.0 Linux (L20-26, 9w)
  h3.1 Café au lait (L28-30, 7w)
 h2.1 Use (L32-43, 18w)
  h3.2 Linux (L41-43, 4w)
---
code:2 para:4 list:1 table:1 quote:1
"""


def lines(first, last):
    """Lines of GUIDE, counted from 1."""
    return "".join(GUIDE.splitlines(keepends=True)[first - 1 : last])
