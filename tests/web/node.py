"""Calling the web app's modules from Python, with Node.js and no browser."""

import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run(module, function, argument):
    """What `function(module, argument)` returns. The function is JavaScript, and the values go as JSON."""
    script = f"""
        import {{ json }} from "node:stream/consumers";
        import * as loaded from "#web/{module}";
        console.log(JSON.stringify(await ({function})(loaded, await json(process.stdin))));
    """
    command = ["node", "--input-type=module", "--eval", script]
    done = subprocess.run(command, input=json.dumps(argument), stdout=subprocess.PIPE, text=True, cwd=ROOT, check=True)
    return json.loads(done.stdout)
