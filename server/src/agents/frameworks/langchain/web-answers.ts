import { callModelAt, libraryAt } from '../../../flow/catalog';

/** Some retrievers and chat models answer from the web. */
export function searchesTheWeb(method: string): boolean {
  const library = libraryAt(method);
  return library !== undefined && callModelAt(library, method, 1)?.legs.join() === 'A';
}
