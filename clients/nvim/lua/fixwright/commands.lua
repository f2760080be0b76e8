-- The subcommands of :Fixwright.
local completion = require('fixwright.completion')
local findings = require('fixwright.findings')
local server = require('fixwright.server')

---@class fixwright.Subcommand
---@field run fun(client: vim.lsp.Client, arguments: string[])
---@field complete? fixwright.Completer

local M = {}

---@param message string
local function refuse(message)
  vim.notify('fixwright: ' .. message, vim.log.levels.WARN)
end

---Asks only if there is a choice.
---@param items table[]
---@param prompt string
---@param field string What is shown of an item.
---@param use fun(item: table)
local function choose(items, prompt, field, use)
  if #items == 1 then
    return use(items[1])
  end
  local function format_item(item)
    return item[field]
  end
  vim.ui.select(items, { prompt = prompt, format_item = format_item }, function(item)
    if item then
      use(item)
    end
  end)
end

---@param client vim.lsp.Client
---@param id? string Without one, the finding at the cursor.
---@param use fun(finding: fixwright.Finding)
local function with_finding(client, id, use)
  local all = findings.list(client)
  local matches = not id and findings.at_cursor(all)
    or vim.tbl_filter(function(finding)
      return finding.id == id
    end, all)
  if #matches == 0 then
    return refuse(id and ('no finding has the id %s.'):format(id) or 'there is no finding on this line.')
  end
  choose(matches, 'Which finding?', 'title', use)
end

---@param command 'apply'|'preview'
---@return fixwright.Subcommand
local function on_option(command)
  local function run(client, arguments)
    local id, letter = arguments[1], arguments[2]
    if letter then
      return server.execute(client, command, { id = id, option = letter })
    end
    with_finding(client, id, function(finding)
      local options = findings.usable_options(finding)
      if #options == 0 then
        return refuse(('%s is %s, and has no fix to %s.'):format(finding.id, finding.status, command))
      end
      choose(options, finding.title, 'heading', function(option)
        server.execute(client, command, { id = finding.id, option = option.letter })
      end)
    end)
  end
  return { run = run, complete = completion.fix }
end

---@param command string
---@return fixwright.Subcommand
local function plain(command)
  return {
    run = function(client)
      server.execute(client, command)
    end,
  }
end

---@param usage string
---@param complete fixwright.Completer
---@param run fun(client: vim.lsp.Client, argument: string)
---@return fixwright.Subcommand
local function with_argument(usage, complete, run)
  return {
    complete = complete,
    run = function(client, arguments)
      if #arguments == 0 then
        return refuse('usage: :Fixwright ' .. usage)
      end
      run(client, table.concat(arguments, ' '))
    end,
  }
end

---@type table<string, fixwright.Subcommand>
local subcommands = {
  plan = { run = require('fixwright.plan').show },
  log = { run = require('fixwright.log').show },
  apply = on_option('apply'),
  preview = on_option('preview'),
  policy = plain('applyPolicy'),
  scan = plain('scan'),
  reload = plain('reload'),
  phase = {
    complete = completion.phases,
    run = function(client, arguments)
      local phase = tonumber(arguments[1] or findings.open_phases(findings.list(client))[1] or '')
      if not phase then
        return refuse(arguments[1] and 'usage: :Fixwright phase [NUMBER]' or 'no phase has a fix left to apply.')
      end
      server.execute(client, 'applyPhase', { phase = phase })
    end,
  },
  undo = {
    complete = completion.fixed,
    run = function(client, arguments)
      server.execute(client, 'undo', arguments[1] and { id = arguments[1] })
    end,
  },
  dismiss = {
    complete = completion.pending,
    run = function(client, arguments)
      with_finding(client, arguments[1], function(finding)
        server.execute(client, 'dismiss', { id = finding.id, reason = table.concat(arguments, ' ', 2) })
      end)
    end,
  },
  restore = with_argument('restore ID', completion.dismissed, function(client, id)
    server.execute(client, 'dismiss', { id = id, undo = true })
  end),
  rule = with_argument('rule RULE', completion.rules, function(client, rule)
    server.execute(client, 'applyRule', { rule = rule })
  end),
  open = with_argument('open FILE', completion.files, function(client, file)
    server.execute(client, 'reload', { open = vim.uri_from_fname(vim.fs.abspath(file)) })
  end),
  cancel = {
    run = function(client)
      for token in pairs(client.progress.pending) do
        client:notify('window/workDoneProgress/cancel', { token = token })
      end
    end,
  },
}

local names = vim.tbl_keys(subcommands)
table.sort(names)

---@param words string[]
function M.run(words)
  local subcommand = subcommands[words[1] or 'plan']
  if not subcommand then
    return refuse(('there is no subcommand %s. Try %s.'):format(words[1], table.concat(names, ', ')))
  end
  local client = server.current()
  if not client then
    return refuse('the server is not running. See :checkhealth fixwright')
  end
  subcommand.run(client, vim.list_slice(words, 2))
end

---@param lead string The word being completed.
---@param line string The command line up to the cursor.
---@return string[]
function M.complete(lead, line)
  local words = vim.split(line:sub(1, #line - #lead):match('Fix%a*%s(.*)') or '', '%s+', { trimempty = true })
  local candidates = names
  if #words > 0 then
    local complete = vim.tbl_get(subcommands, words[1], 'complete')
    local client = complete and server.current()
    candidates = client and complete(client, vim.list_slice(words, 2), lead) or {}
  end
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, lead)
  end, candidates)
end

return M
