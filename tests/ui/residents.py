"""The classes that the residents' messages were written for, row by row. Model-labelled."""

_NAMES = {"B": "Bins", "R": "Roads", "P": "Parking", "N": "Noise", "T": "Parks", "X": "Tax"}
_INITIALS = (
    "PRNRXBTRXRTXXNPRTBBXRRRRXTBNBTTPRTTBBTXXRTBPBXXPPTXRNPPTBXXTNTTRTTBRBNRNBPTTRNPTPPPXNTPNNXRNNTBNNXXP"
    "XRNNTBBXNRBRPPBTNNTBPXTXPXNRPXTXRPPTPNPTBXRPXXBTBTTBNXRTBNNRNBPTRBPTBXRRXXXBNRBNXTNBNTTBRTNXBNTXBPRX"
    "XBRNXNTRNBBTTPTRNNPXBRPNNRXBRXBRNXNPPRNPXBBTTRRRBPPRXPPXNPBNBPTPRPXNNBNXNRRPPBPPRRPNXXPBPXTBBBRTTRNP"
)
TRUTH = [_NAMES[each] for each in _INITIALS]
NAMING_WORDS = {
    "tax": "Tax",
    "bin": "Bins",
    "pothole": "Roads",
    "permit": "Parking",
    "nois": "Noise",
    "tree": "Parks",
}
"""A theme with one of these words is of that class."""
