import { memo, type ReactNode, useEffect, useRef } from 'react'
import { Link } from 'react-aria-components'
import Markdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { pages, pictureAt } from './pages'
import { followLink, isAboutCommandLine, type Place } from './sections'

interface PageViewProps {
  readonly place: Place
  readonly onGo: (place: Place) => void
}

/** A page of the manual, scrolled to the place. It is memoised, so that typing a query does not parse it again. */
export const PageView = memo(function PageView({ place, onGo }: PageViewProps): ReactNode {
  const article = useRef<HTMLElement>(null)
  useEffect(() => {
    const section = article.current?.querySelector(`[data-anchor="${place.anchor}"]`)
    if (section) section.scrollIntoView()
    else article.current?.scrollTo(0, 0)
  }, [place])

  const components: Components = {
    // The window cannot open other addresses, so only a link to a page of Help is shown as a link.
    a: ({ href = '', children }) => {
      const target = followLink(place.path, href)
      if (!target || !pages.has(target.path)) return children
      const go = (): void => {
        // The link is about to disappear, and the keyboard should stay in the page.
        article.current?.focus()
        onGo(target)
      }
      return <Link onPress={go}>{children}</Link>
    },
    img: ({ src = '', alt }) => {
      const picture = followLink(place.path, src)
      return picture && <img src={pictureAt(picture.path)} alt={alt} />
    },
  }
  return (
    <article ref={article} className="selectable" tabIndex={0}>
      {pages.get(place.path)?.sections.map((section) => {
        const Heading = `h${section.level}` as 'h1'
        const heading = <Heading>{section.heading}</Heading>
        const body = (
          <Markdown remarkPlugins={[remarkGfm]} components={components}>
            {section.body}
          </Markdown>
        )
        return (
          <section key={`${place.path}#${section.anchor}`} data-anchor={section.anchor}>
            {isAboutCommandLine(section) ? (
              <details open={section.anchor === place.anchor}>
                <summary>{heading}</summary>
                {body}
              </details>
            ) : (
              <>
                {heading}
                {body}
              </>
            )}
          </section>
        )
      })}
    </article>
  )
})
