executable('word-count', 'word_count.c', 'text_graph.c', dependencies: rill_dep)
