"""Widgets that the pages share. Import each from its own module.

plain        labels, buttons, links, actions and tooltips that show users' text as typed
layout       rows, columns, cards and splitters with the common spacing
panels       the empty state and the notice banner
pickers      the class picker and the search box
dialogs      messages, questions and file dialogs, which tests can answer
table        a table of 100,000 rows and more; its `Column` is in columns
marked_text  a document with words marked; its `Highlight` is in marks
documents    a list of any of the project's documents
plot         a themed plot; pictures saves it, or a scene, as PNG or SVG
"""
