"""A fingerprint as words that players can read out to each other."""

_TEXT = """
    acorn amber anchor ant apple apron arch arrow badge bagel bamboo banjo barn basil basket
    beach bean bear bell bench berry bike birch bird boat bone book boot bowl bread brick bridge
    brook broom brush bucket bugle cabin cactus cake camel candle canoe cape carrot castle cat
    cave cedar chair chalk cherry chess cliff clock cloud clover coal cocoa comet coral cork
    corn cotton crab crane crow cup daisy dawn deer desk dice dog dome donkey door dove dragon
    drum duck dune eagle eel egg elbow elk elm ember falcon farm feather fence fern field fig
    finch fish flag flame flute fog forest fork fox frog frost garden gate gecko ginger glass
    globe glove goat goose grape grass gull hammer harp hawk hazel hedge hen heron hill honey
    hook horse house ice igloo ink iron island ivy jade jam jar jelly kayak kettle key kite kiwi
    koala ladder lake lamp leaf lemon lily lime lion llama lotus magnet mango map maple marble
    meadow melon milk mint mirror mole moon moss moth mouse mule nest oak ocean olive onion
    otter owl panda paper peach pearl pebble pepper piano pillow pine plum pond pony poppy pot
    quail quilt rabbit radio raft rain raven reed ribbon rice ring river robin rocket rope rose
    ruby saddle salt sand scarf seal shark sheep shell silk sled snail snow soap sock spoon star
    stone storm sugar sun swan table tent tiger toast torch tower train tulip turtle valley vase
    velvet violin wagon walnut wave whale wheat willow wind wolf wool yak zebra
"""
WORDS = tuple(_TEXT.split())


def fingerprint_words(fingerprint: bytes) -> str:
    """A word for each of the first three bytes, such as "lime-otter-harp"."""
    return "-".join(WORDS[byte] for byte in fingerprint[:3])
