"""A minimal LSP client for timing the language server."""

import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any

from workbench import FIXWRIGHT, Repository

ENDS = ("start", "end")


class LanguageClient:
    def __init__(self, repository: Repository, path: str) -> None:
        """Starts the server, opens the file, and returns once it has diagnostics."""
        self.server = subprocess.Popen(
            [FIXWRIGHT, "lsp"], env=repository.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self.server.stdin and self.server.stdout
        self.input, self.output = self.server.stdin, self.server.stdout
        self.uri = (repository.root / path).as_uri()
        self.count = 0
        text = (repository.root / path).read_text()
        self.text = text
        self.version = 0
        self.edited_at = 0.0
        self.diagnostics: list[dict[str, Any]] = []
        self.last_line = text.count("\n")
        self.file = repository.root / path
        report = repository.side / "report"
        options = {"reports": [str(report)]} if report.exists() else {"trusted": True}
        capabilities = {
            "workspace": {"applyEdit": True, "workspaceEdit": {"documentChanges": True}},
            "textDocument": {"publishDiagnostics": {"dataSupport": True}},
        }
        start = {"rootUri": repository.root.as_uri(), "initializationOptions": options, "capabilities": capabilities}
        self.request("initialize", start)
        self.send(method="textDocument/didOpen", params={"textDocument": {"uri": self.uri, "version": 0, "text": text}})
        self.next_diagnostics()

    def next_diagnostics(self) -> list[dict[str, Any]]:
        while (params := self.receive().get("params", {})).get("uri") != self.uri:
            pass
        return list(params["diagnostics"])

    def change_to(self, text: str) -> None:
        self.text = text
        self.version += 1
        document = {"uri": self.uri, "version": self.version}
        self.send(
            method="textDocument/didChange", params={"textDocument": document, "contentChanges": [{"text": text}]}
        )

    def save_with(self, line: str) -> None:
        self.change_to(self.text + line)
        self.file.write_text(self.text)
        self.send(method="textDocument/didSave", params={"textDocument": {"uri": self.uri}})

    def findings_with(self, word: str) -> list[str]:
        return [each["data"]["id"] for each in self.diagnostics if word in f"{each['code']} {each['message']}"]

    def wait_for_finding(self, word: str) -> str:
        while not self.findings_with(word):
            self.receive()
        return self.findings_with(word)[0]

    def wait_until_gone(self, word: str) -> None:
        while self.findings_with(word):
            self.receive()

    def apply(self, finding: str) -> None:
        command = {"command": "fixwright.apply", "arguments": [{"id": finding, "option": "A"}]}
        self.request("workspace/executeCommand", command)

    def seconds_until_edit(self, finding: str) -> float:
        started = time.perf_counter()
        self.apply(finding)
        assert self.edited_at > started
        return self.edited_at - started

    def edit(self, edits: list[dict[str, Any]]) -> None:
        """The benchmarks' files are ASCII, so a column is an index."""
        self.edited_at = time.perf_counter()
        lines = self.text.splitlines(keepends=True)
        text = self.text
        for each in reversed(edits):
            start, end = (len("".join(lines[: at["line"]])) + at["character"] for at in map(each["range"].get, ENDS))
            text = text[:start] + each["newText"] + text[end:]
        self.change_to(text)

    def send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.input.flush()

    def receive(self) -> Any:
        length = int(self.output.readline().partition(b":")[2])
        self.output.readline()
        message = json.loads(self.output.read(length))
        method = message.get("method")
        if method == "textDocument/publishDiagnostics" and message["params"]["uri"] == self.uri:
            self.diagnostics = message["params"]["diagnostics"]
        elif method == "workspace/applyEdit":
            self.send(id=message["id"], result={"applied": True})
            self.edit(message["params"]["edit"]["documentChanges"][0]["edits"])
        elif method and "id" in message:
            self.send(id=message["id"], result=None)
        return message

    def request(self, method: str, params: object) -> Any:
        self.count += 1
        self.send(id=self.count, method=method, params=params)
        while "result" not in (message := self.receive()):
            assert "error" not in message, message
        return message["result"]

    def type_a_key(self) -> None:
        end = {"line": self.last_line, "character": 0}
        change = {"range": {"start": end, "end": end}, "text": "#"}
        self.version += 1
        document = {"uri": self.uri, "version": self.version}
        self.send(method="textDocument/didChange", params={"textDocument": document, "contentChanges": [change]})

    def actions_at(self, diagnostic: dict[str, Any]) -> Any:
        params = {"textDocument": {"uri": self.uri}, "range": diagnostic["range"], "context": {"diagnostics": []}}
        return self.request("textDocument/codeAction", params)

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.server.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def close(self) -> None:
        self.server.communicate()
