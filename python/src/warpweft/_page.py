"""The built page, and HTML that holds a scene."""

import html
import json
from functools import cache
from importlib.resources import files
from typing import Any

SCRIPT_TAG = '<script id="bundle">'


@cache
def template() -> str:
    return files("warpweft").joinpath("index.html").read_text(encoding="utf-8")


def script() -> str:
    """The code that defines the <warp-weft> element."""
    return template().partition(SCRIPT_TAG)[2].partition("</script>")[0]


def to_json(scene: dict[str, Any]) -> str:
    return json.dumps(scene, allow_nan=False, separators=(",", ":"))


def page(scene: dict[str, Any]) -> str:
    """The whole app, opening on this scene."""
    title = html.escape(str(scene.get("title") or "Warpweft"))
    filled = template().replace("<warp-weft ", f'<warp-weft scene="{html.escape(to_json(scene))}" ', 1)
    return filled.replace("<title>Warpweft<", f"<title>{title}<", 1)


def element(scene: dict[str, Any], controls: str, height: int) -> str:
    attributes = {"scene": to_json(scene), "controls": controls, "style": f"height: {height}px; aspect-ratio: auto"}
    written = " ".join(f'{name}="{html.escape(value)}"' for name, value in attributes.items())
    return f"<div><warp-weft {written}></warp-weft></div>"
