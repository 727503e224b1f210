"""The classes that the residents' messages were written for, row by row. Model-labelled."""

_NAMES = {"B": "Bins", "R": "Roads", "P": "Parking", "N": "Noise", "T": "Parks", "X": "Tax"}
_INITIALS = (
    "PRNRXBTRXRTXXNPRTBBXRRRRXTBNBTTPRTTBBTXXRTBPBXXPPTXRNPPTBXXTNTTRTTBRBNRNBPTTRNPTPPPXNTPNNXRNNTBNNXXP"
    "XRNNTBBXNRBRPPBTNNTBPXTXPXNRPXTXRPPTPNPTBXRPXXBTBTTBNXRTBNNRNBPTRBPTBXRRXXXBNRBNXTNBNTTBRTNXBNTXBPRX"
    "XBRNXNTRNBBTTPTRNNPXBRPNNRXBRXBRNXNPPRNPXBBTTRRRBPPRXPPXNPBNBPTPRPXNNBNXNRRPPBPPRRPNXXPBPXTBBBRTTRNP"
)
TRUTH = [_NAMES[each] for each in _INITIALS]
_WORDS = {
    "tax": "Tax",
    "bin": "Bins",
    "pothole": "Roads",
    "permit": "Parking",
    "nois": "Noise",
    "tree": "Parks",
    "playground": "Parks",
}


def name_for(theme):
    """The class that a reader would give a theme with these words, if any."""
    return next((name for word, name in _WORDS.items() if word in theme), "")
