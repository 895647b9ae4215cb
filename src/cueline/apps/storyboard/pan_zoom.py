"""The built-in video engine: a camera move over a shot's frame. It needs no model."""

import io

from cueline.core.renders.recipes import Offer
from cueline.engines.capabilities import VideoEngine
from cueline.engines.faults import Rejected
from cueline.engines.job import Job
from cueline.media.moves import move_for
from cueline.media.screen import Screen, frame_rate

MODEL = "pan-zoom"
MAX_SECONDS = 600


class PanZoom(VideoEngine):
    """Pushes in, unless `camera` says pan left or right, tilt up or down, pull out or static."""

    def offer(self) -> Offer:
        return Offer([MODEL])

    def render(self, job: Job) -> bytes:
        # Every workspace loads this engine, and the codecs are slow to import.
        from cueline.media.camera import filmed
        from cueline.media.stills import open_still
        from cueline.media.video import encode_pictures, write_silent_mp4

        params = job.params
        if "image" not in job.inputs:
            raise Rejected("pan and zoom needs a frame to move over")
        if params["seconds"] > MAX_SECONDS:
            raise Rejected(f"a pan or zoom is limited to {MAX_SECONDS} seconds")
        # H.264 needs even sides.
        width, height = (params[side] // 2 * 2 for side in ("width", "height"))
        screen = Screen(width, height, frame_rate(params["fps"]))
        frames = max(1, round(params["seconds"] * screen.fps))
        move = move_for(params.get("camera") or "")
        pictures = filmed(open_still(job.inputs["image"]), move, range(frames), frames, screen.size)
        packets: list[bytes] = []
        for packet in encode_pictures(pictures, screen):
            packets.append(packet)
            job.progress(len(packets) / frames)
        clip = io.BytesIO()
        write_silent_mp4(clip, packets, screen)
        return clip.getvalue()
