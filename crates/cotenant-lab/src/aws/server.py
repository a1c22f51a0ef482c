"""Runs moto, and beside it a bridge through which Rust tests call boto3.

It prints both ports, and ends when its standard input closes, which it does
however the test process ends.
"""

import functools
import gc
import importlib
import json
import logging
import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

# Imported by name, so that this file type-checks where they are not installed.
boto3 = importlib.import_module("boto3")
botocore_config = importlib.import_module("botocore.config")
botocore_errors = importlib.import_module("botocore.exceptions")
moto_server = importlib.import_module("moto.server")

CREATING_CLIENT = threading.Lock()


@functools.cache
def client(service: str, endpoint: str, region: str, key: str) -> Any:
    config = botocore_config.Config(
        retries={"total_max_attempts": 1},
        s3={"addressing_style": "path"},
        request_checksum_calculation="when_required",
    )
    with CREATING_CLIENT:
        return boto3.client(
            service,
            endpoint_url=endpoint,
            region_name=region,
            aws_access_key_id=key,
            aws_secret_access_key="test",
            config=config,
        )


def as_json(value: Any) -> str:
    if hasattr(value, "read"):
        return str(value.read().decode())
    return str(value.isoformat() if hasattr(value, "isoformat") else value)


def from_json(fields: dict[str, Any]) -> Any:
    """JSON has no bytes, so they come as `{"bytes": [1, 2]}`."""
    return bytes(fields["bytes"]) if list(fields) == ["bytes"] else fields


def perform(call: dict[str, Any]) -> dict[str, Any]:
    try:
        caller = client(call["service"], call["endpoint"], call["region"], call["key"])
        answer = getattr(caller, call["operation"])(**call["parameters"])
    except botocore_errors.ClientError as error:
        return {"error": error.response["Error"]}
    except (botocore_errors.BotoCoreError, AttributeError, TypeError) as error:
        return {"error": {"Code": "BadCall", "Message": str(error)}}
    del answer["ResponseMetadata"]
    return {"answer": answer}


class Bridge(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        call = json.loads(self.rfile.read(int(self.headers["Content-Length"])), object_hook=from_json)
        body = json.dumps(perform(call), default=as_json).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


def main() -> None:
    # Each account adds many objects that stay, and the default would search them all again and again.
    gc.set_threshold(100_000, 50, 100)
    logging.getLogger("werkzeug").setLevel(logging.CRITICAL)
    moto = moto_server.ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    moto.start()
    bridge = ThreadingHTTPServer(("127.0.0.1", 0), Bridge)
    threading.Thread(target=bridge.serve_forever, daemon=True).start()
    print(moto.get_host_and_port()[1], bridge.server_port, flush=True)
    sys.stdout = sys.stderr
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    main()
