"""ComfyUI's queue, history, cache and socket. A picture is labelled with its prompt."""

import json
import threading
from contextlib import suppress
from queue import SimpleQueue

from support.servers.base import Crash, Reply, Server
from support.servers.outputs import clip, picture
from websockets.frames import Frame, Opcode
from websockets.utils import accept_key


class NodeError(Exception):
    """A fault for the queue to meet, given a node's type and a message."""


class Comfy(Server):
    """A restart forgets the queue, the history and the cache, and keeps the files."""

    checkpoints = ("sd15.safetensors", "sdxl.safetensors")
    missing_nodes = ()
    poison = None

    def __init__(self):
        self.files, self.stopped, self.ran = {}, [], []
        super().__init__()

    def start(self):
        self.queue = _Queue(self)
        super().start()

    def crash(self):
        super().crash()
        self.queue.arrivals.put(None)

    def route(self, request):
        route, _, name = request.path[1:].partition("/")
        if route == "history":
            return {name: self.queue.history[name]} if name in self.queue.history else {}
        if route == "object_info":
            inputs = {"ckpt_name": [list(self.checkpoints), {}]} if "Checkpoint" in name else {}
            inputs |= {"clip_name2": [["t5xxl.safetensors"]]} if "CLIPLoader" in name else {}
            return {} if name in self.missing_nodes else {name: {"input": {"required": inputs}}}
        return super().route(request)

    def post_prompt(self, request):
        asked, errors = request.json, {}
        for key, node in asked["prompt"].items():
            if node["class_type"] in self.missing_nodes:
                said = f"Cannot execute because node {node['class_type']} does not exist."
                return Reply(400, {"error": {"message": said}, "node_errors": {}})
            if node["inputs"].get("steps", 1) < 1:
                error = {"message": "Value 0 smaller than min of 1", "details": "steps"}
                errors[key] = {"class_type": node["class_type"], "errors": [error]}
        saves = [n for n in asked["prompt"].values() if "filename_prefix" in n["inputs"]]
        if errors and len(saves) == 1:
            failed = {"message": "Prompt outputs failed validation"}
            return Reply(400, {"error": failed, "node_errors": errors})
        self.queue.put(asked)
        return {"prompt_id": asked["prompt_id"], "number": 0, "node_errors": errors}

    def get_queue(self, _request):
        with self.queue.lock:
            running, pending = list(self.queue.running), list(self.queue.pending)
        return {
            "queue_running": [[0, each] for each in running],
            "queue_pending": [[0, each] for each in pending],
        }

    def post_queue(self, request):
        with self.queue.lock:
            for each in request.json["delete"]:
                self.queue.pending.pop(each, None)
        return b""

    def post_interrupt(self, request):
        with self.queue.lock:
            named = request.json.get("prompt_id")
            self.queue.interrupted |= not named or named in self.queue.running
        return b""

    def post_free(self, _request):
        return b""

    def post_upload_image(self, request):
        ((_, name, data),) = request.form
        self.files[name] = data
        return {"name": name, "subfolder": "", "type": "input"}

    def get_view(self, request):
        name = "/".join(filter(None, [request.query.get("subfolder"), request.query["filename"]]))
        return self.files.get(name) or Reply(404)

    def get_ws(self, request):
        request.send_response(101)
        request.send_header("Upgrade", "websocket")
        request.send_header("Connection", "Upgrade")
        request.send_header(
            "Sec-WebSocket-Accept", accept_key(request.headers["Sec-WebSocket-Key"])
        )
        self.queue.sockets[request.query["clientId"]] = request.connection
        request.end_headers()
        request.rfile.read(1)
        raise Crash


class _Queue:
    def __init__(self, server):
        self.lock, self.arrivals = threading.Lock(), SimpleQueue()
        self.pending, self.running, self.history, self.sockets, self._cache = {}, [], {}, {}, {}
        self.interrupted = False
        self._server = server
        threading.Thread(target=self._serve, daemon=True).start()

    def put(self, asked):
        with self.lock:
            self.pending[asked["prompt_id"]] = asked
        self.arrivals.put(asked["prompt_id"])

    def _serve(self):
        with suppress(Crash):
            for key in iter(self.arrivals.get, None):
                with self.lock:
                    if not (asked := self.pending.pop(key, None)):
                        continue
                    self.running, self.interrupted = [key], False
                entry = self._execute(asked)
                with self.lock:
                    self.running, self.history[key] = [], entry
                self._tell(asked, "executing", node=None)

    def _execute(self, asked):
        server, graph = self._server, asked["prompt"]
        label = next((n["inputs"]["text"] for n in graph.values() if "text" in n["inputs"]), "")
        if label == server.poison:
            server.restart()
            raise Crash
        self._tell(asked, "progress", value=1, max=2)
        self._send(asked, Opcode.BINARY, (1).to_bytes(4) + (2).to_bytes(4) + picture("preview"))
        try:
            broken = server.work(lambda: self.interrupted)
        except NodeError as error:
            node_type, said = error.args
            return _failure("execution_error", node_type=node_type, exception_message=f"{said}\n")
        if self.interrupted:
            server.stopped.append(label)
            return _failure("execution_interrupted")
        server.ran.append(label)
        if (signature := json.dumps(graph)) not in self._cache:
            self._cache[signature] = {
                key: self._save(node, broken.body if broken else picture(label))
                for key, node in graph.items()
                if "filename_prefix" in node["inputs"]
            }
        status = {"status_str": "success", "completed": True, "messages": []}
        return {"outputs": self._cache[signature], "status": status}

    def _save(self, node, data):
        video, files = node["class_type"] in ("SaveVideo", "SaveWEBM"), self._server.files
        prefix = node["inputs"]["filename_prefix"]
        number = 1 + sum(name.startswith(f"{prefix}_") for name in list(files))
        name = f"{prefix}_{number:05}_.{'mp4' if video else 'png'}"
        files[name] = clip() if video else data
        subfolder, _, filename = name.rpartition("/")
        return {"images": [{"filename": filename, "subfolder": subfolder, "type": "output"}]}

    def _tell(self, asked, kind, **data):
        event = {"type": kind, "data": {**data, "prompt_id": asked["prompt_id"]}}
        self._send(asked, Opcode.TEXT, json.dumps(event).encode())

    def _send(self, asked, opcode, data):
        if socket := self.sockets.get(asked["client_id"]):
            with suppress(OSError):
                socket.sendall(Frame(opcode, data).serialize(mask=False))


def _failure(event, **details):
    status = {"status_str": "error", "completed": False, "messages": [[event, details]]}
    return {"outputs": {}, "status": status}


def node(class_type, **inputs):
    return {"class_type": class_type, "inputs": inputs, "_meta": {"title": class_type}}


def exported():
    """A workflow as ComfyUI exports it, with the prompt reaching its sampler indirectly."""
    return {
        "12": node("CheckpointLoaderSimple", ckpt_name="sdxl.safetensors"),
        "40": node("CLIPTextEncode", text="a $5 fox", clip=["12", 1]),
        "41": node("CLIPTextEncode", text="watermark", clip=["12", 1]),
        "42": node("FluxGuidance", guidance=3.5, conditioning=["40", 0]),
        "7": node("EmptySD3LatentImage", width=1024, height=1024, batch_size=1),
        "9": node(
            "KSampler",
            seed=5,
            steps=20,
            model=["12", 0],
            positive=["42", 0],
            negative=["41", 0],
            latent_image=["7", 0],
        ),
        "20": node("VAEDecode", samples=["9", 0], vae=["12", 2]),
        "21": node("SaveImage", filename_prefix="ComfyUI", images=["20", 0]),
    }


def exported_video():
    sides = {"positive": ["40", 0], "negative": ["41", 0]}
    graph = exported() | {
        "5": node("LoadImage", image="example.png"),
        "7": node(
            "WanImageToVideo", width=832, height=480, length=33, start_image=["5", 0], **sides
        ),
        "21": node("SaveVideo", filename_prefix="video/ComfyUI", video=["20", 0]),
    }
    graph["9"]["inputs"] |= {"positive": ["7", 0], "negative": ["7", 1]}
    return graph
