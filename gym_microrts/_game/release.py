"""The makers' release, which holds the competition bots and the original maps."""

from gridarena._base.releases import Release

RELEASE = Release(
    name="microrts",
    project="gym-microrts",
    version="0.6.0",
    filename="gym-microrts-0.6.0.tar.gz",
    sha256="b88bb9cba6e7686bb98a62f1f8123bda0fa43109b5e7ea9d4e02c9bc5f65ec4e",
    members=r"[^/]+/gym_microrts/microrts/(LICENSE|microrts\.jar|lib/bots/\w+\.jar|maps/.+\.xml)",
    notice=(
        "The competition bots and the original maps are their makers' work, under the GPL "
        "(version 3), not\nunder gridarena's MIT licence. The licence is unpacked beside them."
    ),
)
