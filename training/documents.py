"""Download the documents that the sentences were written on: python -m training.documents FOLDER"""

import hashlib
import json
import sys
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

from training.examples import DATA

ADDRESS = "https://raw.githubusercontent.com/{repo}/{commit}/{path}"


def main(folder: Path) -> None:
    for job in sorted(DATA.glob("*.jsonl")):
        for source in json.loads(job.read_text("utf-8").splitlines()[0])["sources"]:
            path = folder / job.stem / source["file"]
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                with urlopen(ADDRESS.format(**source | {"path": quote(source["path"])})) as reply:
                    path.write_bytes(reply.read())
            if hashlib.sha256(path.read_bytes()).hexdigest() != source["sha256"]:
                sys.exit(f"{path} is not the file that the sentences were written on.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
