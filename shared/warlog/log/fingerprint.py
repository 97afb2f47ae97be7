"""A log's last hash as a few words, to be compared aloud. The list and its order must never change."""

FINGERPRINT_WORDS = 6

_WORD_LIST = """
    acorn almond amber anchor apple apron arrow atlas avocado badger bamboo banjo barrel basket beacon
    beetle biscuit bison blanket bottle bridge bronze bucket buffalo butter cabin cactus camel candle
    canoe canyon carpet castle cedar cello chalk cherry chimney cinnamon circus clover cobra coconut
    coffee comet compass copper coral cotton crayon cricket crystal daisy denim diamond dolphin domino
    donkey dragon drum eagle echo elbow elephant emerald engine envelope falcon feather fiddle finger flag
    flamingo flute forest fossil fountain fox galaxy garden garlic gecko ginger giraffe glacier globe
    goose gorilla granite grape guitar hammer harvest hazel hedgehog helmet heron hippo honey horizon
    iceberg igloo island ivory jacket jaguar jasmine jelly jigsaw jungle kangaroo kayak kettle kitten kiwi
    koala ladder lagoon lantern lava lemon leopard lettuce library lily lion lizard lobster magnet mammoth
    mango maple marble meadow mermaid mirror mitten monkey moon mosaic muffin mushroom mustard napkin
    needle nest noodle nutmeg oasis ocean octopus olive onion opera orange orchid ostrich otter owl oyster
    paddle palace panda paper parrot peach peanut pebble pelican pencil penguin piano pickle pillow pirate
    pizza planet pocket potato pretzel pumpkin puzzle pyramid quartz quilt rabbit radio rainbow raven
    ribbon river robot ruby saffron salmon sandal sapphire scarf shadow shovel silver sketch snail spider
    spinach sponge squirrel statue sugar summer swan table teapot temple thimble thunder tiger toast
    tomato tornado tractor trophy trumpet tulip tunnel turtle umbrella unicorn valley vanilla velvet
    village vinegar violin volcano waffle wagon walnut walrus whale wheat whistle willow window winter
    wizard wolf wombat yacht yellow yogurt zebra zero zigzag zipper zodiac
"""
WORDS = tuple(_WORD_LIST.split())


def fingerprint(head: bytes) -> str:
    """One word for each of the first bytes."""
    return " ".join(WORDS[byte] for byte in head[:FINGERPRINT_WORDS])
