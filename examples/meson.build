executable('word-count', 'word_count.c', dependencies: rill_dep)
