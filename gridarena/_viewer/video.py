"""Replays as MP4, GIF and PNG files. Importing this module imports pygame."""

import contextlib
import io
import math
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from gridarena._base.errors import Error, InputError, needs_extra
from gridarena._base.files import is_broken_pipe
from gridarena._core.batch import Policy
from gridarena._core.registry import vector_class
from gridarena._viewer.clip import Clip
from gridarena._viewer.outputs import check_output_path, write_signed
from gridarena._viewer.paint import pixels_of, pygame
from gridarena._viewer.playback import play_back

# A GIF counts hundredths of a second.
_FPS = {".mp4": 30, ".gif": 20}
_SECONDS_AT_THE_END, _MOST_SECONDS = 1.5, 3600
_MOST_STEPS = 20_000
_H264 = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "20", "-pix_fmt", "yuv420p"]


def check_video_path(path: Path) -> None:
    """Fails now, rather than after the work."""
    check_output_path(path)
    if path.suffix.lower() in _FPS:
        _ffmpeg()


def film_episode(
    env_id: str, options: Mapping[str, Any], policy: Policy, seed: int, path: Path
) -> None:
    """A video of one episode in which the policy plays every slot. Give at most one opponent."""
    check_video_path(path)
    env_class, given = vector_class(env_id, dict(options))
    if env_id.endswith("MicroRTS-v0"):
        given.setdefault("opponent", "passiveAI")
    with contextlib.closing(env_class._batch_of_games(1, 1, given)) as batch:
        journal = batch.journal()
        batch.reset(seeds=[seed])
        journal.begin(0)
        for _ in range(_MOST_STEPS):
            actions = policy(batch.observations, batch.policy_infos())
            batch.step(actions)
            journal.note_step(actions)
            if batch.terminated[0] or batch.truncated[0]:
                break
        fields = journal.read(0, ())
    with contextlib.closing(play_back(journal.engine, fields, path)) as playback:
        # However long the episode, the video takes at most half a minute.
        speed = max(1.0, playback.stop / playback.rate / 30)
        export(Clip(playback, playback.make_scene(), playback.start, playback.stop, speed), path)


def export(clip: Clip, path: Path) -> None:
    """A video or a picture. A file that is there already is replaced only by a whole new one."""
    playback, scene, first, last = clip.playback, clip.scene, clip.start, clip.stop
    # Video codecs want even sides.
    width, height = (side + side % 2 for side in scene.shape(clip.size))
    surface, suffix = pygame.Surface((width, height)), path.suffix.lower()

    def paint(time: float) -> pygame.Surface:
        playback.seek(int(time))
        scene.paint(surface, time % 1)
        return surface

    if suffix == ".png":
        pygame.image.save(paint(last), picture := io.BytesIO(), "png")
        write_signed(path, picture.getvalue())
        return
    rate = playback.rate * clip.speed
    if (seconds := (last - first) / rate) > _MOST_SECONDS:
        raise InputError(
            f"{path}: this video would last {seconds / 3600:.1f} hours, and the limit is one. "
            "Raise --speed, or choose a part with --start and --stop."
        )

    # The tiny addition keeps rounding from showing the step before.
    write_video(path, lambda second: paint(min(last, first + second * rate + 1e-6)), seconds)


def write_video(path: Path, paint: Callable[[float], pygame.Surface], seconds: float) -> None:
    """`paint` gives the picture of any moment, in seconds. The last one stays for a while."""
    suffix = path.suffix.lower()
    fps, (width, height) = _FPS[suffix], paint(0).get_size()

    def frames() -> Iterator[bytes]:
        for number in range(math.ceil(seconds * fps)):
            yield pixels_of(paint(number / fps)).tobytes()
        yield from [pixels_of(paint(seconds)).tobytes()] * round(_SECONDS_AT_THE_END * fps)

    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{width}x{height}", "-r", str(fps)]
    try:
        content = _encode([*source, "-i", "-"], frames, suffix)
    except OSError as error:
        raise Error(f"{path}: no video was written: {error}") from None
    write_signed(path, content)


def _encode(source: list[str], frames: Callable[[], Iterable[bytes]], suffix: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        video, palette = Path(folder, f"video{suffix}"), str(Path(folder, "palette.png"))
        if suffix == ".gif":
            # In one pass, ffmpeg would hold every frame in memory until it had chosen the colours.
            _run([*source, "-vf", "palettegen=stats_mode=diff", palette], frames())
            settings = ["-i", palette, "-lavfi", "paletteuse=dither=none"]
        else:
            settings = [*_H264, "-movflags", "+faststart"]
        _run([*source, *settings, str(video)], frames())
        return video.read_bytes()


def _run(arguments: list[str], frames: Iterable[bytes]) -> None:
    """imageio's own writers do not notice when ffmpeg fails after the last frame."""
    command = [_ffmpeg(), "-loglevel", "error", *arguments]
    with tempfile.TemporaryFile() as log:
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log) as process:
            assert process.stdin is not None
            try:
                with process.stdin as pipe:
                    pipe.writelines(frames)
            except OSError as error:
                if not is_broken_pipe(error):
                    raise
        if process.returncode:
            log.seek(0)
            said = log.read(500).decode(errors="replace").strip()
            raise OSError(f"ffmpeg failed with status {process.returncode}. {said}")


def _ffmpeg() -> str:
    with needs_extra("Writing a video"):
        import imageio_ffmpeg  # type: ignore[import-untyped, unused-ignore]
    try:
        return str(imageio_ffmpeg.get_ffmpeg_exe())
    except RuntimeError as error:
        raise Error(f"Writing a video needs ffmpeg: {error}") from None
