"""Embeds `skillcue serve` with the standard library alone.

With skillcue on the PATH, from the repository's root:

    python3 examples/python/embed.py examples/project "deploy this with docker"
"""

import json
import subprocess
import sys


class Refused(Exception):
    """A request that failed. The conversation is as it was, and can go on."""

    def __init__(self, code, message):
        super().__init__(message)
        self.code = code


class Skillcue:
    """One `skillcue serve` process. Calls must take turns."""

    def __init__(self, program="skillcue"):
        self._process = subprocess.Popen(
            [program, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()  # the server ends with its input

    def call(self, op, **fields):
        self._process.stdin.write(json.dumps({"op": op, **fields}).encode() + b"\n")
        self._process.stdin.flush()
        line = self._process.stdout.readline()
        if not line:
            raise EOFError("skillcue serve has ended")
        reply = json.loads(line)
        if not reply["ok"]:
            raise Refused(reply["error"]["code"], reply["error"]["message"])
        return reply


def main(workdir, message):
    with Skillcue() as skills:
        skills.call("open", workdir=workdir)
        for problem in skills.call("list")["diagnostics"]:
            print("{path}:{line}: {message}".format(**problem), file=sys.stderr)

        print("--- system prompt", skills.call("system")["text"], sep="\n")
        extra = skills.call("message", text=message)["text"]
        print("--- user", message, extra, sep="\n")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: embed.py WORKDIR MESSAGE")
    try:
        main(*sys.argv[1:])
    except Refused as refusal:
        sys.exit(f"{refusal.code}: {refusal}")
