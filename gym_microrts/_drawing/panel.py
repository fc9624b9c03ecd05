"""The panel above the board: names, stocks, armies, time and result."""

from collections import Counter

from gridarena._viewer.paint import INK, MUTED, RAISED, YELLOW, label, pygame, shortened, write
from gym_microrts._drawing.layout import Layout
from gym_microrts._drawing.sprites import COLOURS, gem_sprite, unit_sprite
from gym_microrts._game.caption import Caption
from gym_microrts._game.position import Position


def paint_panel(
    surface: pygame.Surface,
    layout: Layout,
    position: Position,
    setting: Caption,
    outcome: str | None,
) -> None:
    width, height = layout.size[0], layout.panel
    for player in (0, 1):
        _paint_player(surface, layout, position, setting, player)
    middle, clock = width / 2, f"tick {position.time}"
    if outcome:
        size = round(height * 0.3)
        result = shortened(outcome, size, round(width * 0.36))
        write(surface, result, size, YELLOW, center=(middle, height * 0.32))
        write(surface, clock, round(height * 0.22), MUTED, center=(middle, height * 0.72))
        return
    write(surface, clock, round(height * 0.27), center=(middle, height * 0.36))
    if setting.time_limit is not None:
        bar = pygame.Rect(0, 0, min(width // 7, 2 * height), max(3, height // 14))
        bar.center = round(middle), round(height * 0.7)
        pygame.draw.rect(surface, RAISED, bar, border_radius=2)
        bar.width = round(bar.width * position.time / setting.time_limit)
        pygame.draw.rect(surface, MUTED, bar, border_radius=2)


def _paint_player(
    surface: pygame.Surface, layout: Layout, position: Position, setting: Caption, player: int
) -> None:
    """From the panel's edge inwards: the name, and below it the stock and the army."""
    width, height = layout.size[0], layout.panel
    stripe, margin, size = max(3, height // 14), height // 4, round(height * 0.28)
    surface.fill(COLOURS[player], ((width - stripe) * player, 0, stripe, height))
    edge, anchor = (width - margin, "midright") if player else (margin, "midleft")
    name = shortened(setting.names[player], size, round(width * 0.32) - margin)
    write(surface, name, size, COLOURS[player], **{anchor: (edge, height * 0.3)})

    icon, size = round(height * 0.36), round(height * 0.22)
    counts = Counter(unit.type for unit in position.units if unit.owner == player)
    entries = [(gem_sprite(icon), label(str(position.stock[player]), size, INK))] + [
        (unit_sprite(kind, player, icon), label(str(counts[kind.name]), size, MUTED))
        for kind in setting.table.types
        if kind.name in counts
    ]
    used, y = 0, height * 0.72
    for picture, number in entries:
        length = icon + 1 + number.get_width()
        if margin + used + length > width * 0.43:
            break
        x = edge - used - length if player else edge + used
        surface.blit(picture, picture.get_rect(midleft=(x, y)))
        surface.blit(number, number.get_rect(midleft=(x + icon + 1, y + 1)))
        used += length + icon // 3
