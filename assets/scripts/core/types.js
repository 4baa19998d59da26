// The shapes of what passes between the server and the modules. Only the type checker reads this file.

/** @typedef {Record<string, any>} Fields A JSON object whose keys the server chooses. */

/** @typedef {{dtype: string, bdata: string}} Packed An array of numbers in Plotly's binary form. */

/** @typedef {{data: Fields[], layout: Fields}} Figure A figure in Plotly's format. `layout.meta` is for our scripts. */

/** @typedef {{dark: boolean, compact: boolean, projector: boolean}} Look The server draws its figures to match this. */

/** @typedef {{path: string, link: string}} Place A page's path, and the link that holds its state. */

/**
 * A change that the user has made.
 * @typedef {object} Edit
 * @property {string} key
 * @property {unknown} value
 * @property {boolean} action An action, such as a button's, happens each time. Of a control's values only the last counts.
 */

/**
 * What a request says besides its place and its edits. `web/framework/request.py` describes the fields.
 * @typedef {object} Wishes
 * @property {Record<string, string>} shapes
 * @property {Record<string, boolean>} plots
 * @property {boolean} dark
 * @property {boolean} compact
 * @property {boolean} projector
 * @property {Fields} work
 * @property {boolean} advance
 * @property {boolean} stopped
 * @property {Fields} [dialog]
 */

/** @typedef {Place & Wishes & {edits: [string, any][]}} Request */

/**
 * The times that the player runs through. `web/framework/screen.py` describes the fields.
 * @typedef {object} Timeline
 * @property {Packed} times
 * @property {Packed} values
 * @property {string} time_symbol
 * @property {string} value_symbol
 * @property {boolean} log
 * @property {{singles: number, epoch: number, is_brisk?: boolean} | null} stepping
 */

/**
 * A page's reply. `web/framework/reply.py` makes it, and `screen.py` beside that describes the fields.
 * @typedef {object} Reply
 * @property {string} title
 * @property {string} link
 * @property {boolean} has_scenario
 * @property {string[]} faults
 * @property {Record<string, string>} refused
 * @property {string[]} notes
 * @property {string} subject
 * @property {Record<string, string>} shapes
 * @property {Fields} slots
 * @property {Fields} values
 * @property {Record<string, string>} texts
 * @property {Record<string, Figure>} figures
 * @property {string[]} lasting
 * @property {Timeline | null} timeline
 * @property {number | null} cursor
 * @property {Record<string, [string, string]>} links
 * @property {string | null} scroll_to
 * @property {Fields | null} question
 * @property {Fields} work
 * @property {{label: string, share: number} | null} pending
 * @property {boolean} busy
 * @property {Fields | null} [dialog]
 */

/**
 * What may come in place of a reply. One of its fields says why.
 * @typedef {object} Excuse
 * @property {string} [failed] The words for the user, if asking again would not help.
 * @property {boolean} [unheard] It is true if the request has failed before the dashboard saw its edits.
 * @property {boolean} [compiling]
 * @property {boolean} [must_wait]
 * @property {boolean} [lacks_table]
 * @property {string} [table_problem]
 */

/** @typedef {Partial<Reply> & Excuse} Outcome A reply or an excuse. */

/** @typedef {Reply & {path: string, request: Request, edits: Edit[]}} Answer A reply, with the edits that it has made. */

/**
 * The way to the replies, which is the server for the dashboard and the file itself for a saved page.
 * @typedef {object} Transport
 * @property {(request: Request) => Promise<Outcome>} call It rejects if asking again may help.
 * @property {(reply: Reply) => Promise<void>} fill It puts the reply's slots into the document.
 * @property {(path: string, link?: string, query?: string) => string} address It returns the URL of a page's state.
 */

export {};
