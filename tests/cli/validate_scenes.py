"""validate_scenes.py GOLDFRAME SCENE...: prints a line for each scene that `list --schema` refuses."""
import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema

STRING_OR_EXTRA = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=\s*[]}])', re.S)

schema = json.loads(subprocess.check_output([sys.argv[1], "list", "--schema"]))
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)
refused = 0
for path in sys.argv[2:]:
    scene = json.loads(STRING_OR_EXTRA.sub(lambda match: match[1] or "", Path(path).read_text()))
    error = next(validator.iter_errors(scene), None)
    if error:
        print(f"{path}: /{'/'.join(map(str, error.absolute_path))}: {error.message[:200]}")
        refused += 1
sys.exit(refused > 0)
