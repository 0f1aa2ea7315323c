import { type RefObject, useEffect } from 'react'
import { wordPatterns } from './search'

/** Marks the words of the query wherever they stand within the element. `help.css` gives the colour. */
export function useHighlight(element: RefObject<HTMLElement | null>, query: string): void {
  useEffect(() => {
    const root = element.current
    if (!root) return
    const patterns = wordPatterns(query)
    const found = new Highlight()
    const mark = (): void => {
      found.clear()
      const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
      for (let node = texts.nextNode(); node; node = texts.nextNode()) {
        const text = node.textContent ?? ''
        for (const { 0: word, index } of patterns.flatMap((pattern) => [...text.matchAll(pattern)]))
          found.add(
            new StaticRange({
              startContainer: node,
              startOffset: index,
              endContainer: node,
              endOffset: index + word.length,
            }),
          )
      }
    }
    mark()
    CSS.highlights.set('help-search', found)
    const changes = new MutationObserver(mark)
    changes.observe(root, { childList: true, characterData: true, subtree: true })
    return () => {
      changes.disconnect()
      CSS.highlights.delete('help-search')
    }
  }, [element, query])
}
