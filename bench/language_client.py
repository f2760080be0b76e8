"""A minimal LSP client for timing the language server."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

from workbench import FIXWRIGHT, Repository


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
        self.last_line = text.count("\n")
        self.file = repository.root / path
        report = repository.side / "report"
        options = {"reports": [str(report)]} if report.exists() else {"trusted": True}
        self.request("initialize", {"rootUri": repository.root.as_uri(), "initializationOptions": options})
        self.send(method="textDocument/didOpen", params={"textDocument": {"uri": self.uri, "version": 0, "text": text}})
        self.diagnostics = self.next_diagnostics()

    def next_diagnostics(self) -> list[dict[str, Any]]:
        while (params := self.receive().get("params", {})).get("uri") != self.uri:
            pass
        return list(params["diagnostics"])

    def save_with(self, line: str) -> None:
        text = self.file.read_text() + line
        self.file.write_text(text)
        document = {"uri": self.uri, "version": len(text)}
        self.send(
            method="textDocument/didChange", params={"textDocument": document, "contentChanges": [{"text": text}]}
        )
        self.send(method="textDocument/didSave", params={"textDocument": document})

    def send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.input.flush()

    def receive(self) -> Any:
        length = int(self.output.readline().partition(b":")[2])
        self.output.readline()
        return json.loads(self.output.read(length))

    def request(self, method: str, params: object) -> Any:
        self.count += 1
        self.send(id=self.count, method=method, params=params)
        while "result" not in (message := self.receive()):
            assert "error" not in message, message
        return message["result"]

    def type_a_key(self) -> None:
        end = {"line": self.last_line, "character": 0}
        change = {"range": {"start": end, "end": end}, "text": "#"}
        document = {"uri": self.uri, "version": self.count}
        self.send(method="textDocument/didChange", params={"textDocument": document, "contentChanges": [change]})

    def actions_at(self, diagnostic: dict[str, Any]) -> Any:
        params = {"textDocument": {"uri": self.uri}, "range": diagnostic["range"], "context": {"diagnostics": []}}
        return self.request("textDocument/codeAction", params)

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.server.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def close(self) -> None:
        self.server.communicate()
